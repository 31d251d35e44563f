package io.penstock.stores.sql;

import io.penstock.spi.store.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Moves the sequences of PostgreSQL's serial and identity columns, for both stores that reach it.
 */
public final class PostgresSequences {
  /**
   * A default may use a sequence that the column does not own. A cycling one repeats values anyway.
   */
  private static final String SEQUENCES =
      """
      SELECT a.attname, c.oid::regclass::text, pg_catalog.quote_literal(c.oid::regclass::text),
        s.seqincrement > 0, s.seqmin, s.seqmax
      FROM pg_catalog.pg_attribute a
      LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
      JOIN pg_catalog.pg_class c ON c.relkind = 'S' AND CASE WHEN a.attidentity <> ''
        THEN c.oid = pg_catalog.to_regclass(pg_catalog.pg_get_serial_sequence(a.attrelid::regclass::text, a.attname))
        ELSE pg_catalog.pg_get_expr(d.adbin, d.adrelid) = pg_catalog.format('nextval(%L::regclass)', c.oid::regclass) END
      JOIN pg_catalog.pg_sequence s ON s.seqrelid = c.oid AND NOT s.seqcycle
      WHERE a.attrelid = pg_catalog.to_regclass(?) AND a.attname = ?
      """;

  private PostgresSequences() {}

  public static List<String> advance(
      SqlConnection connection, TableName table, List<String> columns) {
    return SequenceMove.runAll(
        connection,
        columns.stream()
            .flatMap(
                column ->
                    connection
                        .query(SEQUENCES, row -> move(row, table), Sql.quote(table), column)
                        .stream())
            .toList());
  }

  /** The statement compares for itself, so it is still right if the owner runs it days later. */
  private static SequenceMove move(ResultSet row, TableName table) throws SQLException {
    String column = Sql.quote(row.getString(1));
    boolean ascends = row.getBoolean(4);
    return new SequenceMove(
        row.getString(1),
        ("SELECT setval(%s, loaded) FROM %s, (SELECT %s(%s)::bigint AS loaded FROM %s WHERE %4$s BETWEEN %s AND %s) t"
                + " WHERE loaded %s last_value OR (loaded = last_value AND NOT is_called)")
            .formatted(
                row.getString(3),
                row.getString(2),
                ascends ? "max" : "min",
                column,
                Sql.quote(table),
                row.getLong(5),
                row.getLong(6),
                ascends ? ">" : "<"));
  }
}
