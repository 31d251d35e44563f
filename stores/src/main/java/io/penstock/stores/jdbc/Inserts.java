package io.penstock.stores.jdbc;

import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.Change;
import io.penstock.stores.jdbc.type.JdbcType;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Queue;

/** Inserts many rows with each statement. What does not fill one waits for the next packet. */
final class Inserts implements Applier {
  private final Statements statements;
  private final JdbcType[] types;
  private final int statementRows;
  private final String many;
  private final String one;
  private final Value value = new Value();
  private final Queue<ByteBuffer> packets = new ArrayDeque<>();
  private ByteBuffer current = ByteBuffer.allocate(0);
  private int waitingRows;

  Inserts(JdbcTable table, Change change, Statements statements, int mostRows) {
    this.statements = statements;
    this.types = table.typesOf(change);
    this.statementRows =
        types.length == 0
            ? 1
            : Math.max(1, Math.min(mostRows, Statements.MAX_PARAMETERS / types.length));
    this.many = table.insert(change, statementRows);
    this.one = table.insert(change, 1);
  }

  @Override
  public void add(JdbcTable.Rows rows) throws SQLException {
    packets.add(ByteBuffer.wrap(rows.bytes().array(), 0, rows.bytes().size()));
    waitingRows += rows.count();
    insert(many, statementRows);
  }

  @Override
  public void drain() throws SQLException {
    insert(one, 1);
  }

  private void insert(String sql, int rows) throws SQLException {
    for (; waitingRows >= rows; waitingRows -= rows) {
      PreparedStatement statement = statements.open(sql);
      int index = 0;
      for (int row = 0; row < rows; row++) {
        if (!current.hasRemaining() && types.length > 0) {
          current = packets.remove();
        }
        for (JdbcType type : types) {
          ValueCodec.read(current, value);
          statements.bind(statement, ++index, type, value);
        }
      }
      statements.add(statement, index);
    }
  }
}
