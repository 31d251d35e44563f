package io.penstock.stores.duckdb;

import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SequenceMove;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Moves the sequences that columns name in their defaults. */
final class DuckDbSequences {
  private static final String DEFAULT =
      """
      SELECT column_default FROM duckdb_columns()
      WHERE database_name = current_database() AND schema_name = ? AND table_name = ? AND column_name = ?
        AND column_default LIKE 'nextval(''%'')'
      """;

  /**
   * Only a sequence's definition shows its next value. A bare name is sought in the table's schema
   * first.
   */
  private static final String SEQUENCE =
      """
      SELECT schema_name, sequence_name, increment_by > 0, min_value, max_value,
        regexp_extract(sql, 'START (-?\\d+) NO CYCLE;$', 1)
      FROM duckdb_sequences()
      WHERE database_name = current_database() AND NOT cycle
        AND lower(replace(?, '"', '')) IN (lower(sequence_name), lower(schema_name || '.' || sequence_name),
          lower(database_name || '.' || schema_name || '.' || sequence_name))
      ORDER BY schema_name = ? DESC, schema_name = current_schema() DESC LIMIT 1
      """;

  private DuckDbSequences() {}

  /** The table's name has its schema. */
  static List<String> advance(SqlConnection connection, TableName table, List<String> columns) {
    List<SequenceMove> moves = new ArrayList<>();
    for (String column : columns) {
      for (String call :
          connection.query(
              DEFAULT, row -> row.getString(1), table.schema(), table.name(), column)) {
        moves.addAll(
            connection.query(
                SEQUENCE,
                row -> move(row, table, column),
                Sql.strings(call).get(0),
                table.schema()));
      }
    }
    return SequenceMove.runAll(connection, moves);
  }

  private static SequenceMove move(ResultSet row, TableName table, String column)
      throws SQLException {
    String sequence = Sql.quote(new TableName(row.getString(1), row.getString(2)));
    boolean ascends = row.getBoolean(3);
    String next = row.getString(6);
    return new SequenceMove(
        column,
        "SELECT setval('%s', %s(%s)::BIGINT) FROM %s WHERE %3$s BETWEEN %s AND %s HAVING count(*) > 0"
            .formatted(
                sequence.replace("'", "''"),
                ascends ? "max" : "min",
                Sql.quote(column),
                Sql.quote(table),
                ascends ? next : row.getString(4),
                ascends ? row.getString(5) : next));
  }
}
