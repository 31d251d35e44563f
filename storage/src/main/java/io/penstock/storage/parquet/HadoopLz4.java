package io.penstock.storage.parquet;

import io.penstock.spi.compression.Codec;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Exception;
import org.jspecify.annotations.Nullable;

/**
 * Reads pages of Parquet's deprecated codec LZ4. Java's writers put Hadoop's framing around its
 * blocks, and early C++ writers put none; the file does not say which.
 */
final class HadoopLz4 {
  private HadoopLz4() {}

  /**
   * Reads frames, each a plain length followed by blocks that start with their compressed lengths.
   *
   * @return null if the page is not framed that way
   */
  static byte @Nullable [] decompress(byte[] packed, int length) {
    ByteBuffer in = ByteBuffer.wrap(packed);
    byte[] page = new byte[length];
    int filled = 0;
    int frameEnd = 0;
    while (in.remaining() >= Integer.BYTES) {
      int count = in.getInt();
      if (count < 0 || count > (filled == frameEnd ? length - filled : in.remaining())) {
        return null;
      }
      if (filled == frameEnd) {
        frameEnd += count;
        continue;
      }
      byte[] block = new byte[count];
      in.get(block);
      try {
        filled += Codec.LZ4.decompress(block, count, page, filled);
      } catch (LZ4Exception notABlock) {
        return null;
      }
    }
    return !in.hasRemaining() && filled == length && frameEnd == length ? page : null;
  }
}
