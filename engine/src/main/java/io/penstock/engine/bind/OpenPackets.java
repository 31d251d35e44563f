package io.penstock.engine.bind;

import io.penstock.spi.store.Packet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The packets that one parser is filling. It keeps or withdraws each message's rows as a whole. */
public final class OpenPackets {
  private final List<ColumnSet> withPackets = new ArrayList<>();

  /** Where the last row went, and where any earlier rows of its message went if elsewhere. */
  private @Nullable ColumnSet current;

  private final List<ColumnSet> earlier = new ArrayList<>();
  private long offset;
  private int messagesLeft;
  private int rows;

  /** Starts a message; the number left in its block is a hint for sizing packets. */
  public void startMessage(long messageOffset, int messagesLeftInBlock) {
    offset = messageOffset;
    messagesLeft = messagesLeftInBlock;
    rows = 0;
  }

  /** Keeps the message's rows, and returns their number. */
  public int keepMessage() {
    endMessage(ColumnSet::keep);
    return rows;
  }

  public void withdrawMessage() {
    endMessage(ColumnSet::withdraw);
  }

  /** Hands over the packets, in the order of their first rows. */
  public void finish(Consumer<Packet> packets) {
    for (ColumnSet columns : withPackets) {
      Packet packet = columns.finishPacket();
      if (packet != null) {
        packets.accept(packet);
      }
    }
    withPackets.clear();
    current = null;
  }

  long offset() {
    return offset;
  }

  void nextRowGoesTo(ColumnSet columns) {
    if (columns != current) {
      switchTo(columns);
    }
    rows++;
  }

  private void switchTo(ColumnSet columns) {
    if (current != null && rows > 0) {
      earlier.add(current);
    }
    if (!columns.hasPacket()) {
      columns.startPacket(messagesLeft);
      withPackets.add(columns);
    }
    current = columns;
  }

  private void endMessage(Consumer<ColumnSet> ending) {
    if (current != null) {
      ending.accept(current);
    }
    if (!earlier.isEmpty()) {
      earlier.forEach(ending);
      earlier.clear();
    }
  }
}
