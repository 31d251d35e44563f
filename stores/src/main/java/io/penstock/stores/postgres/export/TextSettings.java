package io.penstock.stores.postgres.export;

import io.penstock.stores.sql.Sql;
import java.time.ZoneId;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The statements that make the server spell a value as text in the same way, whatever the role or
 * the database has set. The driver already sets {@code DateStyle}. {@code lc_monetary} is left
 * alone, because it decides what amount a stored {@code money} value means.
 */
public final class TextSettings {
  private TextSettings() {}

  public static String forSession(ZoneId zone) {
    return statements("SET ", zone);
  }

  static String forTransaction(ZoneId zone) {
    return statements("SET LOCAL ", zone);
  }

  private static String statements(String command, ZoneId zone) {
    return Stream.of(
            "TIME ZONE " + Sql.timeZone(zone),
            "extra_float_digits = 3",
            "IntervalStyle = postgres",
            "bytea_output = hex",
            "quote_all_identifiers = off")
        .map(setting -> command + setting)
        .collect(Collectors.joining("; "));
  }
}
