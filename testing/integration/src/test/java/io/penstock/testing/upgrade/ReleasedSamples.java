package io.penstock.testing.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.testing.TestStore;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;

/** What the first release stored. The README beside the samples says how they were made. */
public final class ReleasedSamples {
  private ReleasedSamples() {}

  public static String text(String sample) {
    try (InputStream in = ReleasedSamples.class.getResourceAsStream(sample)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T json(String sample, TypeReference<T> type) {
    try {
      return new ObjectMapper().readValue(text(sample), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Restores a SQL store's sample, as if its files had been loaded from this folder. */
  public static void restore(TestStore kind, SqlFixture store, Path folder) {
    String dump = text(kind.name().toLowerCase(Locale.ROOT) + ".sql");
    if (store instanceof MariaDbFixture mariaDb) {
      dump = dump.replace("${database}", mariaDb.database().name());
    }
    store.execute(dump.replace("${folder}", folder.toString()).split(";\n"));
  }

  /** Creates the tables that were being exported, with the ids 0 to 59. */
  public static void createExportedTables(SqlFixture postgres) {
    postgres.execute(
        "CREATE TABLE t (id bigint PRIMARY KEY, at timestamp NOT NULL)",
        "INSERT INTO t SELECT n, timestamp '2024-03-01' + n / 10 * interval '1 second' FROM generate_series(0, 59) n",
        "CREATE TABLE keyless AS TABLE t",
        "ALTER TABLE keyless ALTER at SET NOT NULL");
  }
}
