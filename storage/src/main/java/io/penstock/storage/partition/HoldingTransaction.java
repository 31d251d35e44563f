package io.penstock.storage.partition;

import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.BufferingTransaction;
import io.penstock.spi.store.Packet;
import java.util.ArrayList;
import java.util.List;

/**
 * A row cannot be taken out of a file, so a span's packets are held until the next span begins,
 * which shows that it was not discarded.
 */
public abstract class HoldingTransaction implements BufferingTransaction {
  private final List<Packet> span = new ArrayList<>();
  private long spanBytes;
  private boolean settled;

  /** The size at which a span should end. */
  protected abstract long fullSpanBytes();

  /** Throws {@link io.penstock.spi.failure.BadRowException} to refuse a span. */
  protected void check(List<Packet> packets) {}

  /** Takes the packets of a span that can no longer be discarded. The list is reused. */
  protected abstract void keep(List<Packet> packets);

  /** Commits what was kept, and the packets of the last span. */
  protected abstract void commit(List<Packet> lastSpan, List<OffsetAdvance> advances);

  @Override
  public final void commit(List<OffsetAdvance> advances) {
    List<Packet> lastSpan = List.copyOf(span);
    discard();
    commit(lastSpan, advances);
  }

  @Override
  public void send(Packet packet) {
    keepSettledSpan();
    span.add(packet);
    spanBytes += packet.heldBytes();
  }

  @Override
  public void settle() {
    // A span with no packets starts here.
    keepSettledSpan();
    check(span);
    settled = true;
  }

  @Override
  public void discard() {
    span.clear();
    spanBytes = 0;
    settled = false;
  }

  @Override
  public boolean isSpanFull() {
    return !settled && spanBytes >= fullSpanBytes();
  }

  private void keepSettledSpan() {
    if (settled) {
      keep(span);
      discard();
    }
  }
}
