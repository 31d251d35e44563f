package io.penstock.stores.clickhouse;

import io.penstock.spi.store.TableName;

/** SQL text. Unlike standard SQL, ClickHouse reads backslash escapes in names and strings. */
public final class ClickHouseSql {
  private ClickHouseSql() {}

  public static String quote(String identifier) {
    return enclose(identifier, "`");
  }

  public static String quote(TableName table) {
    return table.spelled(ClickHouseSql::quote);
  }

  public static String literal(String text) {
    return enclose(text, "'");
  }

  /** A condition on a system table that picks this table's rows. */
  public static String isTable(TableName table) {
    return "database = %s AND table = %s".formatted(databaseOf(table), literal(table.name()));
  }

  /** An expression for the name of the table's database. */
  static String databaseOf(TableName table) {
    String database = table.schema();
    return database == null ? "currentDatabase()" : literal(database);
  }

  private static String enclose(String text, String quote) {
    return quote
        + text.replace("\\", "\\\\").replace(quote, "\\" + quote).replace("\0", "\\0")
        + quote;
  }
}
