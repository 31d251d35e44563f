package io.penstock.stores.postgres.export;

import io.penstock.spi.export.Selection;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.export.SqlRelation;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A table, view or query to export.
 *
 * @param storedOid the oid of a table or materialized view; 0 if the rows come from elsewhere
 */
public record PostgresRelation(
    Selection selection,
    int storedOid,
    List<Field> fields,
    List<PostgresType> types,
    List<String> key,
    boolean keyIsUnique)
    implements SqlRelation {

  /** A string constant, whatever {@code standard_conforming_strings} says. */
  public static String string(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  PostgresType type(String column) {
    return types.get(fields.indexOf(field(column)));
  }

  @Override
  public String typeOfText(String column) {
    return type(column).typeOfText();
  }

  @Override
  public String literal(String column, String text) {
    PostgresType type = type(column);
    return switch (type.logical().kind()) {
      case BYTES -> "pg_catalog.decode(" + string(text) + ", 'base64')";
      case DATE, TIMESTAMP, INSTANT -> string(Sql.withEra(text)) + "::" + type.sqlName();
      default -> string(text) + "::" + type.sqlName();
    };
  }

  /** A domain over an enum has no comparisons of its own, and this cast costs nothing. */
  @Override
  public String column(String name) {
    PostgresType type = type(name);
    String column = SqlRelation.super.column(name);
    return type.logical().kind() == TypeKind.ENUM ? column + "::" + type.sqlName() : column;
  }

  @Override
  public String output(String name) {
    PostgresType type = type(name);
    return type.needsCast() ? column(name) + "::" + type.stagedAs() : column(name);
  }

  /**
   * A plain ORDER BY takes the type's own order, but operators are looked up on the search path. If
   * citext is not on it, bounds are compared as text, so the rows must be sorted that way too.
   */
  @Override
  public String ascending(String name) {
    return column(name) + (type(name).wire() == PostgresType.Wire.RAW ? " USING <" : "");
  }

  /** As text, since some types have no order. */
  @Override
  public List<String> tieBreakers(List<String> columns) {
    return List.of(
        columns.stream()
            .map(this::column)
            .collect(Collectors.joining(", ", "ROW(", ")::text COLLATE \"C\"")));
  }

  @Override
  public String sampleClause(double share) {
    String percent = BigDecimal.valueOf(100 * share).toPlainString();
    return storedOid == 0 ? "" : " TABLESAMPLE SYSTEM (" + percent + ")";
  }

  @Override
  public boolean sortsUuidsByBytes() {
    return true;
  }

  @Override
  public boolean comparesRows() {
    return true;
  }
}
