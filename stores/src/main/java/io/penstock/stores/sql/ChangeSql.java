package io.penstock.stores.sql;

import io.penstock.spi.store.Change;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The statements that apply staged rows to a table, whose alias is {@code t}. The staged rows go by
 * the name {@code s}.
 *
 * @param table the quoted name
 * @param columnName a column's quoted name, by its index in the table
 * @param staged the expression for a column's staged value
 * @param from the staged rows, or null if {@code s} is one row in a variable
 */
public record ChangeSql(
    String table,
    Change change,
    IntFunction<String> columnName,
    IntFunction<String> staged,
    @Nullable String from) {

  public String update(List<Integer> columns) {
    return "UPDATE %s AS t SET %s%s WHERE %s"
        .formatted(table, assignments(columns, staged), source(" FROM "), matchesAndIsNewer());
  }

  public String delete() {
    return "DELETE FROM %s AS t%s WHERE %s"
        .formatted(table, source(" USING "), matchesAndIsNewer());
  }

  /** An INSERT of all staged rows, to which a WHERE or an ORDER BY may be added. */
  public String insert(String override) {
    List<Integer> columns = change.columns();
    return "INSERT INTO %s AS t %s%s SELECT %s%s"
        .formatted(
            table,
            columns.isEmpty() ? "" : "(" + list(columns, columnName) + ")",
            override,
            list(columns, staged),
            source(" FROM "));
  }

  /** The condition that the table has no row with the staged row's key. */
  public String isNew() {
    return "NOT EXISTS (SELECT 1 FROM %s AS t WHERE %s)".formatted(table, matches());
  }

  /** The end of a query for the stored rows that have a staged row's key. */
  public String fromStored() {
    return " FROM %s AS t%s WHERE %s".formatted(table, source(", "), matches());
  }

  /** A query for the stored rows that a staged row would change. */
  public String selectChangeable() {
    return "SELECT 1 FROM %s AS t%s WHERE %s".formatted(table, source(", "), matchesAndIsNewer());
  }

  /** A query for the staged rows that the table has no row for. */
  public String selectNew() {
    return "SELECT 1" + source(" FROM ") + " WHERE " + isNew();
  }

  /** The condition that the stored row may be changed, or null if it always may. */
  public @Nullable String isNewer(IntFunction<String> incoming) {
    Integer version = change.version();
    if (version == null) {
      return null;
    }
    String stored = "t." + columnName.apply(version);
    return "(%s IS NULL OR %s %s %s)"
        .formatted(stored, stored, change.isDelete() ? "<=" : "<", incoming.apply(version));
  }

  public String assignments(List<Integer> columns, IntFunction<String> incoming) {
    return list(columns, column -> columnName.apply(column) + " = " + incoming.apply(column));
  }

  public static String list(List<Integer> columns, IntFunction<String> text) {
    return columns.stream().map(text::apply).collect(Collectors.joining(", "));
  }

  public KeyConditions keyConditions() {
    return new KeyConditions(change, column -> "t." + columnName.apply(column), staged);
  }

  private String matches() {
    return keyConditions().matching(KeyConditions.Comparison.EQUALS);
  }

  private String matchesAndIsNewer() {
    String newer = isNewer(staged);
    return newer == null ? matches() : matches() + " AND " + newer;
  }

  private String source(String keyword) {
    return from == null ? "" : keyword + from + " AS s";
  }
}
