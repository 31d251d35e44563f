package io.penstock.stores.clickhouse.http;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.compression.Codec;
import io.penstock.spi.compression.Compressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The server's framing of compressed data. All frames of a request must name one method. */
public final class Frames {
  /** A checksum, the method, and the sizes with and without compression. */
  static final int HEADER_BYTES = 25;

  /** Left blank, as the server is told not to check it: TCP and TLS guard the wire already. */
  static final int CHECKSUM_BYTES = 16;

  static final byte PLAIN = 0x02;
  static final byte LZ4 = (byte) 0x82;
  static final byte ZSTD = (byte) 0x90;

  private Frames() {}

  /** A buffer for a frame's contents, with room for its header. */
  public static ByteSink start(int expectedBytes) {
    ByteSink contents = new ByteSink(HEADER_BYTES + expectedBytes);
    contents.reserve(HEADER_BYTES);
    return contents;
  }

  public static ByteBuffer uncompressed(ByteSink contents, Compressor compressor) {
    return seal(compressor.wrap(contents, HEADER_BYTES), compressor.format(), contents);
  }

  public static ByteBuffer of(ByteSink contents, Compressor compressor) {
    return seal(compressor.pack(contents, HEADER_BYTES), compressor.format(), contents);
  }

  private static ByteBuffer seal(ByteSink frame, @Nullable Codec format, ByteSink contents) {
    return ByteBuffer.wrap(frame.array(), 0, frame.size())
        .order(ByteOrder.LITTLE_ENDIAN)
        .position(CHECKSUM_BYTES)
        .put(format == null ? PLAIN : format == Codec.LZ4 ? LZ4 : ZSTD)
        .putInt(frame.size() - CHECKSUM_BYTES)
        .putInt(contents.size() - HEADER_BYTES)
        .rewind();
  }
}
