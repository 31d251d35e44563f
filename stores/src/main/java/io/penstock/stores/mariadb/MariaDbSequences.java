package io.penstock.stores.mariadb;

import io.penstock.spi.store.TableName;
import io.penstock.stores.sql.SequenceMove;
import io.penstock.stores.sql.SqlConnection;
import java.util.ArrayList;
import java.util.List;

/** Moves the sequences that columns name in their defaults. AUTO_INCREMENT follows by itself. */
final class MariaDbSequences {
  private static final String SEQUENCE =
      """
      SELECT SUBSTRING(column_default, 9, CHAR_LENGTH(column_default) - 9) FROM information_schema.columns
      WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ? AND column_name = ?
        AND column_default LIKE 'nextval(`%`)'
      """;

  private MariaDbSequences() {}

  static List<String> advance(SqlConnection connection, TableName table, List<String> columns) {
    List<SequenceMove> moves = new ArrayList<>();
    for (String column : columns) {
      for (String sequence :
          connection.query(
              SEQUENCE, row -> row.getString(1), table.schema(), table.name(), column)) {
        String furthest =
            "SELECT IF(s.increment >= 0, MAX(t.%1$s), MIN(t.%1$s)) FROM %2$s t JOIN %3$s s ON t.%1$s BETWEEN s.minimum_value AND s.maximum_value WHERE s.cycle_option = 0 GROUP BY s.increment"
                .formatted(MariaDbSql.quote(column), MariaDbSql.quote(table), sequence);
        // SETVAL takes only a literal, and gives null rather than go back.
        moves.addAll(
            connection.query(
                furthest,
                row ->
                    new SequenceMove(
                        column, "SELECT SETVAL(" + sequence + ", " + row.getLong(1) + ")")));
      }
    }
    return SequenceMove.runAll(connection, moves);
  }
}
