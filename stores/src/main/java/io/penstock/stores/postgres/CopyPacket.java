package io.penstock.stores.postgres;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Table;
import io.penstock.stores.sql.SpanWriter;
import java.nio.ByteBuffer;

/** Tuples in COPY's binary format, without the stream's header and trailer. */
record CopyPacket(CopyTarget target, ByteSink bytes, int rows) implements SpanWriter.TablePacket {
  @Override
  public Table table() {
    return target.table();
  }

  /** Fills the last field of each tuple, which a change has for its place in the order. */
  void numberFrom(int first) {
    ByteBuffer in = ByteBuffer.wrap(bytes.array());
    for (int row = 0; row < rows; row++) {
      for (int fields = in.getShort(); fields > 0; fields--) {
        int length = Math.max(0, in.getInt());
        in.position(in.position() + length);
      }
      in.putInt(in.position() - Integer.BYTES, first + row);
    }
  }
}
