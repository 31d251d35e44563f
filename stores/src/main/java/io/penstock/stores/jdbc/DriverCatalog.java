package io.penstock.stores.jdbc;

import io.penstock.spi.export.ListedTable;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.TableName;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.sql.rules.Rule;
import io.penstock.stores.sql.rules.Rule.Kind;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads tables from the driver's metadata. */
final class DriverCatalog {
  private static final String PLAIN_TABLE = "(BASE )?TABLE";

  private DriverCatalog() {}

  static @Nullable Description describe(Connection jdbc, TableName name, JdbcDialect dialect)
      throws SQLException {
    DatabaseMetaData database = jdbc.getMetaData();
    String schema = name.schema() == null ? jdbc.getSchema() : name.schema();
    String escape = Objects.requireNonNullElse(database.getSearchStringEscape(), "");
    List<Description.Attribute> attributes = new ArrayList<>();
    try (ResultSet row =
        database.getColumns(
            jdbc.getCatalog(),
            schema == null ? null : pattern(schema, escape),
            pattern(name.name(), escape),
            "%")) {
      while (row.next()) {
        // A driver may ignore case, or the escapes.
        if ((schema == null || schema.equals(row.getString("TABLE_SCHEM")))
            && name.name().equals(row.getString("TABLE_NAME"))) {
          attributes.add(toAttribute(row, dialect));
        }
      }
    }
    if (attributes.isEmpty()) {
      return null;
    }
    Map<Integer, String> key = new TreeMap<>();
    try (ResultSet row = database.getPrimaryKeys(jdbc.getCatalog(), schema, name.name())) {
      while (row.next()) {
        String column = row.getString("COLUMN_NAME");
        key.put(row.getInt("KEY_SEQ"), column);
      }
    }
    return new Description(
        new TableName(schema, name.name()), attributes, List.copyOf(key.values()));
  }

  static List<ListedTable> tables(Connection jdbc) throws SQLException {
    String defaultSchema = jdbc.getSchema();
    List<ListedTable> tables = new ArrayList<>();
    try (ResultSet row = jdbc.getMetaData().getTables(jdbc.getCatalog(), null, "%", null)) {
      while (row.next()) {
        String schema = row.getString("TABLE_SCHEM");
        TableName name = new TableName(schema, row.getString("TABLE_NAME"));
        if (row.getString("TABLE_TYPE").matches(PLAIN_TABLE)
            && !"INFORMATION_SCHEMA".equalsIgnoreCase(schema)) {
          tables.add(new ListedTable(name, Objects.equals(schema, defaultSchema)));
        }
      }
    }
    return tables;
  }

  /** JDBC shows neither triggers, checks nor collations, nor whether keys are enforced. */
  static List<Rule.Part> rulesOf(Connection jdbc, TableName table, boolean hasTriggers)
      throws SQLException {
    List<Rule.Part> rules = new ArrayList<>();
    Stream.of(Kind.OTHER_CHECK, Kind.COLLATION, Kind.UNENFORCED)
        .forEach(kind -> rules.add(new Rule.Part(kind, "", null)));
    boolean isPlain = false;
    try (ResultSet row =
        jdbc.getMetaData()
            .getIndexInfo(jdbc.getCatalog(), table.schema(), table.name(), true, true)) {
      while (row.next()) {
        String index = row.getString("INDEX_NAME");
        String column = String.valueOf(row.getString("COLUMN_NAME"));
        // A row with no index holds the table's statistics.
        if (index != null) {
          rules.add(
              new Rule.Part(
                  row.getString("FILTER_CONDITION") == null ? Kind.UNIQUE : Kind.OPAQUE,
                  index,
                  column));
        }
      }
      isPlain =
          !hasTriggers
              && kindsOf(jdbc, table).stream().anyMatch(kind -> kind.matches(PLAIN_TABLE))
              && !hasForeignKeys(jdbc, table);
    } catch (SQLFeatureNotSupportedException e) {
      // Then the table's changes keep their order.
    }
    if (!isPlain) {
      rules.add(new Rule.Part(Kind.INDIRECT, "", null));
    }
    return rules;
  }

  static boolean hasForeignKeys(Connection jdbc, TableName table) throws SQLException {
    DatabaseMetaData database = jdbc.getMetaData();
    try (ResultSet own =
        database.getImportedKeys(jdbc.getCatalog(), table.schema(), table.name())) {
      if (own.next()) {
        return true;
      }
    }
    try (ResultSet others =
        database.getExportedKeys(jdbc.getCatalog(), table.schema(), table.name())) {
      return others.next();
    }
  }

  /** What the driver calls the table, such as VIEW or GLOBAL TEMPORARY. */
  static List<String> kindsOf(Connection jdbc, TableName table) throws SQLException {
    List<String> kinds = new ArrayList<>();
    try (ResultSet row =
        jdbc.getMetaData().getTables(jdbc.getCatalog(), table.schema(), table.name(), null)) {
      while (row.next()) {
        if (table.name().equals(row.getString("TABLE_NAME"))) {
          kinds.add(String.valueOf(row.getString("TABLE_TYPE")));
        }
      }
    }
    return kinds;
  }

  /** It reads from left to right, as some drivers insist. */
  private static Description.Attribute toAttribute(ResultSet row, JdbcDialect dialect)
      throws SQLException {
    String name = row.getString("COLUMN_NAME");
    JdbcType type =
        dialect.typeOf(
            row.getInt("DATA_TYPE"),
            row.getString("TYPE_NAME"),
            row.getInt("COLUMN_SIZE"),
            row.getInt("DECIMAL_DIGITS"));
    boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
    boolean inferred = InferredMark.isIn(row.getString("REMARKS"));
    boolean hasDefault = row.getString("COLUMN_DEF") != null;
    boolean identity = "YES".equals(row.getString("IS_AUTOINCREMENT"));
    boolean generated = "YES".equals(row.getString("IS_GENERATEDCOLUMN")) && !identity;
    // A domain may have a default of its own.
    boolean filled = hasDefault || identity || type.code() == Types.DISTINCT;
    Column.Fill fill =
        generated ? Column.Fill.GENERATED : filled ? Column.Fill.DEFAULT : Column.Fill.NONE;
    return new Description.Attribute(name, type, nullable, identity, fill, inferred);
  }

  private static String pattern(String name, String escape) {
    return escape.isEmpty()
        ? name
        : name.replace(escape, escape + escape)
            .replace("_", escape + "_")
            .replace("%", escape + "%");
  }
}
