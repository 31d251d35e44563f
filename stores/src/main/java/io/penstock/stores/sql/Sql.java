package io.penstock.stores.sql;

import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Standard SQL text. Every name is quoted, so that it stays a name whatever it holds. */
public final class Sql {
  private static final Pattern ISO_YEAR = Pattern.compile("([-+]?\\d{4,9})(-.*)");

  private static final Pattern STRING = Pattern.compile("'((?:[^']++|'')*+)'");

  private Sql() {}

  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  public static String quote(TableName table) {
    return table.spelled(Sql::quote);
  }

  /** Whether quotes can make a name of this text. */
  public static boolean isName(String name) {
    return !name.isEmpty() && name.indexOf(0) < 0;
  }

  /** An ISO 8601 date or time as SQL spells it: year 0 is 1 BC, and a long year has no sign. */
  public static String withEra(String iso) {
    Matcher parts = ISO_YEAR.matcher(iso);
    if (!parts.matches()) {
      return iso;
    }
    long year = Long.parseLong(parts.group(1));
    String digits = String.format(Locale.ROOT, "%04d", year > 0 ? year : 1 - year);
    return digits + parts.group(2) + (year > 0 ? "" : " BC");
  }

  /**
   * What follows {@code SET TIME ZONE}. PostgreSQL would read an offset in quotes with the opposite
   * sign, and drop its seconds under the standard's qualifier.
   */
  public static String timeZone(ZoneId zone) {
    if (zone.normalized() instanceof ZoneOffset offset) {
      String interval = "INTERVAL '" + offset.getId().replace("Z", "+00:00") + "'";
      return offset.getTotalSeconds() % 60 == 0 ? interval + " HOUR TO MINUTE" : interval;
    }
    return "'" + zone.getId() + "'";
  }

  /** The string constants in a text, such as the labels in an enum's declaration. */
  public static List<String> strings(String sql) {
    return STRING.matcher(sql).results().map(match -> match.group(1).replace("''", "'")).toList();
  }

  public static String quoteAll(List<String> identifiers) {
    return identifiers.stream().map(Sql::quote).collect(Collectors.joining(", "));
  }

  /**
   * All columns but the key are nullable, so that a later schema may drop a field or make it
   * optional.
   */
  public static String createTable(
      TableName table,
      List<Field> fields,
      List<String> primaryKey,
      Function<DataType, String> typeName) {
    String key = primaryKey.isEmpty() ? "" : ", PRIMARY KEY (" + quoteAll(primaryKey) + ")";
    return fields.stream()
            .map(field -> column(field, typeName))
            .collect(Collectors.joining(", ", "CREATE TABLE " + quote(table) + " (", key + ")"))
        + InferredSql.marks(quote(table), fields);
  }

  public static String addColumn(
      TableName table, Field field, Function<DataType, String> typeName) {
    return "ALTER TABLE "
        + quote(table)
        + " ADD COLUMN "
        + column(field, typeName)
        + InferredSql.marks(quote(table), List.of(field));
  }

  public static String changeType(
      String quotedTable, Column column, DataType type, Function<DataType, String> typeName) {
    String name = quote(column.name());
    return "ALTER TABLE "
        + quotedTable
        + " ALTER COLUMN "
        + name
        + " TYPE "
        + typeName.apply(type)
        + (column.inferred() ? InferredSql.using(name, column.type(), type) : "");
  }

  private static String column(Field field, Function<DataType, String> typeName) {
    return quote(field.name()) + " " + typeName.apply(field.type());
  }
}
