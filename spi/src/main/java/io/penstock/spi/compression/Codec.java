package io.penstock.spi.compression;

import com.github.luben.zstd.Zstd;
import io.penstock.spi.bytes.ByteSink;
import net.jpountz.lz4.LZ4Factory;

/** Compression of single blocks, with the libraries that Kafka's clients bring along. */
public enum Codec {
  LZ4 {
    @Override
    public int bound(int length) {
      return LZ4Factory.fastestInstance().fastCompressor().maxCompressedLength(length);
    }

    @Override
    public int compress(byte[] source, int from, int length, byte[] target, int at) {
      return LZ4Factory.fastestInstance()
          .fastCompressor()
          .compress(source, from, length, target, at);
    }

    @Override
    public int decompress(byte[] source, int length, byte[] target, int at) {
      return LZ4Factory.fastestInstance()
          .safeDecompressor()
          .decompress(source, 0, length, target, at);
    }

    /** One sequence of nothing but literals, whose count is a sum of bytes. */
    @Override
    void store(byte[] source, int from, int length, ByteSink out) {
      out.putByte(Math.min(length, 15) << 4);
      for (int rest = length - 15; rest >= 0; rest -= 255) {
        out.putByte(Math.min(rest, 255));
      }
      out.put(source, from, length);
    }
  },
  ZSTD {
    /** The fastest level that still entropy-codes, which is what it has over LZ4. */
    private static final int LEVEL = 1;

    private static final int MAGIC = 0x28B52FFD;
    private static final int ONE_SEGMENT_OF_STATED_SIZE = 0xA0;
    private static final int MAX_BLOCK_BYTES = 1 << 17;

    @Override
    public int bound(int length) {
      return Math.toIntExact(Zstd.compressBound(length));
    }

    @Override
    public int compress(byte[] source, int from, int length, byte[] target, int at) {
      return (int)
          Zstd.compressByteArray(target, at, target.length - at, source, from, length, LEVEL);
    }

    @Override
    public int decompress(byte[] source, int length, byte[] target, int at) {
      return (int) Zstd.decompressByteArray(target, at, target.length - at, source, 0, length);
    }

    /** A frame of raw blocks, as in RFC 8878. */
    @Override
    void store(byte[] source, int from, int length, ByteSink out) {
      out.putInt(MAGIC);
      out.putByte(ONE_SEGMENT_OF_STATED_SIZE);
      out.putInt(Integer.reverseBytes(length));
      int done = 0;
      do {
        int size = Math.min(length - done, MAX_BLOCK_BYTES);
        int header = size << 3 | (done + size == length ? 1 : 0);
        out.putByte(header);
        out.putShort(Short.reverseBytes((short) (header >> 8)));
        out.put(source, from + done, size);
        done += size;
      } while (done < length);
    }
  };

  /** The room that compressing so many bytes may need. */
  public abstract int bound(int length);

  /** Returns the compressed length. */
  public abstract int compress(byte[] source, int from, int length, byte[] target, int at);

  /** Returns the decompressed length. */
  public abstract int decompress(byte[] source, int length, byte[] target, int at);

  /**
   * Appends bytes as they are, in a wrapping that the decompressor takes. No library offers that.
   */
  abstract void store(byte[] source, int from, int length, ByteSink out);
}
