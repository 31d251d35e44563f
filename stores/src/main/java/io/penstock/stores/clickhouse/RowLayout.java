package io.penstock.stores.clickhouse;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.CapacityEstimate;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.stores.clickhouse.http.Frames;
import io.penstock.stores.clickhouse.type.ValueWriter;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Encodes rows as RowBinary, and compresses each packet on the thread that filled it. */
final class RowLayout implements Layout {
  private final ClickHouseTable table;
  private final List<ClickHouseColumn> sent;
  private final boolean flagsDefaults;
  private final ValueWriter[] writers;
  private final UnaryOperator<Value[]> stamping;

  /** Where each sent column's value is, or -1 if the server fills it in. */
  private final int[] positions;

  /** The sent column that holds offsets for the sender to shift, or -1. */
  private final int offsetVersion;

  private final CapacityEstimate capacity = new CapacityEstimate();

  RowLayout(
      ClickHouseTable table,
      List<ClickHouseColumn> given,
      @Nullable ClickHouseColumn offsetVersion,
      UnaryOperator<Value[]> stamping) {
    this.stamping = stamping;
    this.table = table;
    this.sent = table.sent();
    this.flagsDefaults = table.flagsDefaults();
    this.offsetVersion = offsetVersion == null ? -1 : sent.indexOf(offsetVersion);
    this.writers =
        sent.stream()
            .map(column -> new ValueWriter(column.type(), table.normalizes()))
            .toArray(ValueWriter[]::new);
    this.positions = sent.stream().mapToInt(given::indexOf).toArray();
  }

  @Override
  public PacketEncoder newPacket(int expectedRows) {
    return new Encoder(Frames.start(capacity.bytesFor(expectedRows)));
  }

  private final class Encoder implements PacketEncoder {
    private final ByteSink out;
    private int[] versionPositions = new int[0];
    private int markedRows;
    private int marked;
    private int rows;

    Encoder(ByteSink out) {
      this.out = out;
      this.marked = out.size();
    }

    @Override
    public void add(Value[] row) {
      Value[] values = stamping.apply(row);
      int column = 0;
      try {
        for (; column < writers.length; column++) {
          int position = positions[column];
          if (flagsDefaults) {
            out.putByte(position < 0 ? 1 : 0);
          }
          if (column == offsetVersion) {
            noteVersionPosition();
          }
          if (position >= 0) {
            writers[column].write(values[position], out);
          } else if (!flagsDefaults) {
            throw new IllegalStateException(
                "Column "
                    + sent.get(column).name()
                    + " of "
                    + table.name()
                    + " has neither a value nor a default");
          }
        }
      } catch (BadRowException e) {
        throw e.inColumn(sent.get(column).name());
      }
      rows++;
    }

    @Override
    public void mark() {
      marked = out.size();
      markedRows = rows;
    }

    @Override
    public void rollBack() {
      out.truncate(marked);
      rows = markedRows;
    }

    @Override
    public Packet finish() {
      capacity.learn(out.size(), rows);
      return offsetVersion < 0
          ? RowPacket.of(table, out)
          : new OffsetVersionedPacket(table, out, Arrays.copyOf(versionPositions, rows));
    }

    private void noteVersionPosition() {
      if (rows == versionPositions.length) {
        versionPositions = Arrays.copyOf(versionPositions, 2 * rows + 64);
      }
      versionPositions[rows] = out.size();
    }
  }
}
