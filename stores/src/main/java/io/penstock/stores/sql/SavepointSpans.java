package io.penstock.stores.sql;

import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.SavepointTransaction;
import java.sql.SQLException;
import java.util.List;

/** Streams each span behind a savepoint. */
public final class SavepointSpans extends SpanTransaction implements SavepointTransaction {
  /** The savepoint at the start of a transaction's latest span. */
  public interface SpanSavepoint {
    /** Moves it to the present state of the transaction. */
    void set() throws SQLException;

    void rollBack() throws SQLException;
  }

  private final SpanSavepoint savepoint;
  private boolean spanWrote;

  public SavepointSpans(
      SqlConnection connection, Faults faults, SpanSavepoint savepoint, Host host) {
    super(connection, faults, host);
    this.savepoint = savepoint;
    host.begin();
  }

  @Override
  public void send(Packet packet) {
    write(packet);
  }

  @Override
  public void settle() {
    spanWrote = isWriting();
    finishSpan();
  }

  @Override
  public void discard() {
    if (spanWrote) {
      try {
        savepoint.rollBack();
      } catch (SQLException e) {
        throw faults.classify(e);
      }
      spanWrote = false;
    }
  }

  @Override
  public void commit(List<OffsetAdvance> advances) {
    host.commit(advances);
  }

  @Override
  void startSpan() throws SQLException {
    savepoint.set();
  }
}
