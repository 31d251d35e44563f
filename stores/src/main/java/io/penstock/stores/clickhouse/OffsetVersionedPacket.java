package io.penstock.stores.clickhouse;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Packet;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Rows whose versions are still their records' offsets. Parsers work in any order, so only the
 * sender can turn these into {@linkplain VersionClock versions}, and compress the rows after that.
 */
public final class OffsetVersionedPacket implements Packet {
  private final ClickHouseTable table;
  private final ByteSink rows;
  private final int[] versionPositions;

  /** A packet is sent again if another row of its span is refused. */
  private long appliedShift;

  OffsetVersionedPacket(ClickHouseTable table, ByteSink rows, int[] versionPositions) {
    this.table = table;
    this.rows = rows;
    this.versionPositions = versionPositions;
  }

  /** The rows, each with its offset plus the shift as its version. */
  public RowPacket shiftedBy(long shift) {
    // Integers of every width begin with their lowest eight bytes.
    ByteBuffer bytes = ByteBuffer.wrap(rows.array()).order(ByteOrder.LITTLE_ENDIAN);
    for (int position : versionPositions) {
      bytes.putLong(position, bytes.getLong(position) + shift - appliedShift);
    }
    appliedShift = shift;
    return RowPacket.of(table, rows);
  }

  @Override
  public long heldBytes() {
    return rows.array().length + (long) Integer.BYTES * versionPositions.length;
  }

  @Override
  public long size() {
    return rows.size();
  }
}
