package io.penstock.stores.jdbc;

import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SequenceMove;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves the sequences of H2's identity columns and defaults. */
final class H2Sequences {
  private static final String SEQUENCE =
      """
      SELECT '"' || REPLACE(s.SEQUENCE_SCHEMA, '"', '""') || '"."' || REPLACE(s.SEQUENCE_NAME, '"', '""') || '"',
        COALESCE(c.IDENTITY_BASE, s.BASE_VALUE), COALESCE(c.IDENTITY_INCREMENT, s.INCREMENT),
        COALESCE(c.IDENTITY_MINIMUM, s.MINIMUM_VALUE), COALESCE(c.IDENTITY_MAXIMUM, s.MAXIMUM_VALUE)
      FROM INFORMATION_SCHEMA.COLUMNS c LEFT JOIN INFORMATION_SCHEMA.SEQUENCES s ON c.COLUMN_DEFAULT =
        'NEXT VALUE FOR "' || REPLACE(s.SEQUENCE_SCHEMA, '"', '""') || '"."' || REPLACE(s.SEQUENCE_NAME, '"', '""') || '"'
      WHERE c.TABLE_SCHEMA = ? AND c.TABLE_NAME = ? AND c.COLUMN_NAME = ?
        AND COALESCE(c.IDENTITY_CYCLE, s.CYCLE_OPTION) = 'NO' AND COALESCE(c.IDENTITY_BASE, s.BASE_VALUE) IS NOT NULL
      """;

  /** The name is null for an identity's own sequence. */
  private record Sequence(@Nullable String name, long next, long step, long min, long max) {}

  private H2Sequences() {}

  /** The table's name has its schema. */
  static List<String> advance(JdbcSession session, TableName table, List<String> columns) {
    return SequenceMove.runAll(
        session.connection(),
        columns.stream().flatMap(column -> moves(session, table, column)).toList());
  }

  private static Stream<SequenceMove> moves(JdbcSession session, TableName table, String column) {
    return session
        .connection()
        .query(
            SEQUENCE,
            row ->
                new Sequence(
                    row.getString(1),
                    row.getLong(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5)),
            table.schema(),
            table.name(),
            column)
        .stream()
        .flatMap(sequence -> restart(session, table, column, sequence).stream());
  }

  /** One move, or none if the sequence will give no value that the column has. */
  private static List<SequenceMove> restart(
      JdbcSession session, TableName table, String column, Sequence sequence) {
    boolean ascends = sequence.step() > 0;
    String alter =
        sequence.name() != null
            ? "ALTER SEQUENCE " + sequence.name()
            : "ALTER TABLE " + session.quote(table) + " ALTER COLUMN " + session.quote(column);
    return session
        .connection()
        .query(
            "SELECT %s(%s) FROM %s WHERE %2$s BETWEEN ? AND ? HAVING COUNT(*) > 0"
                .formatted(ascends ? "MAX" : "MIN", session.quote(column), session.quote(table)),
            row ->
                new SequenceMove(
                    column,
                    alter
                        + " RESTART WITH "
                        + row.getBigDecimal(1)
                            .toBigInteger()
                            .add(BigInteger.valueOf(sequence.step()))),
            ascends ? sequence.next() : sequence.min(),
            ascends ? sequence.max() : sequence.next());
  }
}
