package io.penstock.stores.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.TableName;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;

/**
 * Gathers rows of SQL into commands of many statements, which the server runs in order. So a stream
 * that switches between tables and actions at every row still takes few round trips.
 */
final class Script {
  /** The server copies what is left of a command for each of its statements, so more is slower. */
  private static final int COMMAND_BYTES = 64 << 10;

  private final Session session;
  private final Consumer<TableName> excludeWriters;
  private final ByteSink command = new ByteSink(1024);
  private ScriptTarget.Frame open = ScriptTarget.Frame.NONE;

  Script(Session session, Consumer<TableName> excludeWriters) {
    this.excludeWriters = excludeWriters;
    this.session = session;
  }

  void add(ScriptTarget.Rows rows) throws SQLException {
    if (!session.foreignKeys().isSetFor(rows.table())) {
      flush();
      session.foreignKeys().setFor(rows.table());
    }
    if (rows.target().excludesWriters()) {
      excludeWriters.accept(rows.table().name());
    }
    ScriptTarget.Frame frame = rows.target().frame();
    int limit = Math.min(COMMAND_BYTES, rows.target().maxRowBytes());
    ByteBuffer in = ByteBuffer.wrap(rows.bytes().array(), 0, rows.bytes().size());
    while (in.hasRemaining()) {
      int length = in.getInt();
      if (command.size() + length > limit) {
        flush();
      }
      if (!frame.equals(open)) {
        endStatement();
        command.put(frame.head().getBytes(UTF_8));
        open = frame;
      } else if (!frame.head().isEmpty()) {
        command.putByte(',');
      }
      command.put(in.array(), in.position(), length);
      in.position(in.position() + length);
    }
  }

  void flush() throws SQLException {
    endStatement();
    if (command.size() == 0) {
      return;
    }
    String sql = new String(command.array(), 0, command.size() - ";".length(), UTF_8);
    command.truncate(0);
    try (Statement statement = session.newStatement()) {
      // The only queries are those for changes that find no row, and they select the reason.
      for (boolean query = statement.execute(sql);
          query || statement.getUpdateCount() >= 0;
          query = statement.getMoreResults()) {
        if (query && statement.getResultSet().next()) {
          throw new BadRowException(
              statement.getResultSet().getBoolean(1)
                  ? Change.NO_ROW_TO_AMEND
                  : Change.NO_EQUAL_ROW);
        }
      }
    }
  }

  private void endStatement() {
    if (!open.head().isEmpty()) {
      command.put((open.tail() + ";").getBytes(UTF_8));
    }
    open = ScriptTarget.Frame.NONE;
  }
}
