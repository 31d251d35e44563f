package io.penstock.stores.mariadb;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.Redaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.export.Prepare;
import org.mariadb.jdbc.message.client.PreparePacket;
import org.mariadb.jdbc.message.server.OkPacket;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A prepared INSERT that is run for many rows at once, by COM_STMT_BULK_EXECUTE. The driver's own
 * batches would box each value on the sender's thread, and start a new command at most nulls.
 */
final class BulkStream implements InsertStream {
  private static final Logger LOG = LoggerFactory.getLogger(BulkStream.class);
  private static final int BULK_EXECUTE = 0xFA;
  private static final short SENDS_TYPES = 128;

  /** The server idles while a command travels, so they are long, yet within its caches. */
  private static final int COMMAND_BYTES = 512 << 10;

  private final Session session;
  private final BulkTarget target;
  private final RawCommands commands;
  private final Prepare prepared;
  private final ByteSink command = new ByteSink(1024);
  private int commandRows;
  private boolean closed;

  BulkStream(Session session, BulkTarget target) throws SQLException {
    this.session = session;
    this.target = target;
    this.commands = new RawCommands(session.connection());
    this.prepared = (Prepare) commands.execute(new PreparePacket(target.statement()));
  }

  @Override
  public void write(Rows rows) throws SQLException {
    int limit = Math.min(COMMAND_BYTES, target.maxRowBytes());
    ByteBuffer in = ByteBuffer.wrap(rows.bytes().array(), 0, rows.bytes().size());
    while (in.hasRemaining()) {
      int marked = in.getInt();
      int length = Math.abs(marked);
      if (marked < 0 || command.size() + length > limit) {
        flush();
      }
      command.put(in.array(), in.position(), length);
      in.position(in.position() + length);
      if (marked < 0) {
        loadLongRow();
      } else {
        commandRows++;
      }
    }
  }

  @Override
  public void finish() throws SQLException {
    flush();
    close();
  }

  @Override
  public void close() {
    try {
      if (!closed) {
        closed = true;
        commands.close(prepared);
      }
    } catch (SQLException e) {
      LOG.debug("A prepared statement ends with its connection", Redaction.HIDE_VALUES.trace(e));
    }
  }

  private void flush() throws SQLException {
    if (commandRows == 0) {
      return;
    }
    OkPacket answer = (OkPacket) commands.execute(this::encode);
    if (commands.hasWarnings()) {
      try (Statement statement = session.newStatement()) {
        InsertStream.requireNoWarning(statement);
      }
    }
    InsertStream.requireAllStored(answer.getAffectedRows(), commandRows);
    command.truncate(0);
    commandRows = 0;
  }

  private int encode(Writer out, Context unused) throws IOException {
    out.initPacket();
    out.writeByte(BULK_EXECUTE);
    out.writeInt(prepared.getStatementId());
    out.writeShort(SENDS_TYPES);
    out.writeBytes(target.parameterTypes());
    out.writeBytes(command.array(), 0, command.size());
    out.flush();
    return 1;
  }

  private void loadLongRow() throws SQLException {
    try (InsertStream load = target.longRows().open(session)) {
      load.write(new Rows(target.longRows(), command, 1));
      load.finish();
    }
    command.truncate(0);
  }
}
