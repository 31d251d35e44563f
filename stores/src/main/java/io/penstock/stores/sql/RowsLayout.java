package io.penstock.stores.sql;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.CapacityEstimate;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.spi.store.RowLayout;

/** Makes packets whose rows follow one another in one array of bytes. */
public final class RowsLayout implements Layout, RowLayout {
  /** Appends a row, as {@link PacketEncoder#add} does. */
  public interface Encoding {
    void write(Value[] values, ByteSink out);
  }

  /** Wraps the finished rows. */
  public interface Packing {
    Packet pack(ByteSink bytes, int rows);
  }

  private final Encoding encoding;
  private final Packing packing;
  private final CapacityEstimate capacity = new CapacityEstimate();

  public RowsLayout(Encoding encoding, Packing packing) {
    this.encoding = encoding;
    this.packing = packing;
  }

  @Override
  public void write(Value[] values, ByteSink out) {
    encoding.write(values, out);
  }

  @Override
  public Packet pack(ByteSink bytes, int rows) {
    return packing.pack(bytes, rows);
  }

  @Override
  public PacketEncoder newPacket(int expectedRows) {
    return new Encoder(new ByteSink(capacity.bytesFor(expectedRows)));
  }

  private final class Encoder implements PacketEncoder {
    private final ByteSink out;
    private int marked;
    private int rows;
    private int markedRows;

    Encoder(ByteSink out) {
      this.out = out;
    }

    @Override
    public void add(Value[] values) {
      rows++;
      encoding.write(values, out);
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
      capacity.learn(marked, rows);
      return packing.pack(out, rows);
    }
  }
}
