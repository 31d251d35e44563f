package io.penstock.stores.sql.export;

import io.penstock.spi.export.Relation;
import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.Sql;
import java.util.List;

/** A relation that can spell its parts for {@link ScanSql}. The defaults are standard SQL. */
public interface SqlRelation extends Relation {
  /** A constant that compares with the column, from text that must stay text. */
  String literal(String column, String text);

  default String quote(String identifier) {
    return Sql.quote(identifier);
  }

  /** The column, qualified so that a result column of the same name cannot stand in for it. */
  default String column(String name) {
    TableName table = selection().table();
    return quote(table == null ? ScanSql.QUERY_ALIAS : table.name()) + "." + quote(name);
  }

  /** A sort key that agrees with the comparisons of {@link #column} and {@link #literal}. */
  default String ascending(String name) {
    return column(name);
  }

  /** What to select in order to read the column. */
  default String output(String name) {
    return column(name);
  }

  /** Sort keys under which rows that differ in any of these columns have a fixed order. */
  default List<String> tieBreakers(List<String> columns) {
    return columns.stream().map(this::column).toList();
  }

  /** What follows the table's name to sample it without a full read; empty if nothing can. */
  default String sampleClause(double share) {
    return "";
  }

  /** What follows ORDER BY to keep just the first row. */
  default String firstRowOnly() {
    return " LIMIT 1";
  }

  /** A number from 0 to 1, drawn for each row. */
  default String random() {
    return "random()";
  }

  /** Whether {@code (a, b) > (1, 2)} can use an index. If not, it is spelled with AND and OR. */
  default boolean comparesRows() {
    return false;
  }
}
