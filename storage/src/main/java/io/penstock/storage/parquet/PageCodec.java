package io.penstock.storage.parquet;

import com.github.luben.zstd.Zstd;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.compression.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/**
 * Compresses pages with the codecs' own libraries. parquet-java's codecs go through Hadoop's
 * streams, and start by parsing Hadoop's settings.
 */
public enum PageCodec {
  NONE(CompressionCodecName.UNCOMPRESSED),
  SNAPPY(CompressionCodecName.SNAPPY),
  LZ4(CompressionCodecName.LZ4_RAW),
  ZSTD(CompressionCodecName.ZSTD),
  GZIP(CompressionCodecName.GZIP);

  /** That of other writers. Files are kept, so they deserve more effort than packets get. */
  public static final int ZSTD_LEVEL = 3;

  final CompressionCodecName inFile;

  PageCodec(CompressionCodecName inFile) {
    this.inFile = inFile;
  }

  static PageCodec of(CompressionCodecName inFile) {
    return Stream.of(values())
        .filter(codec -> codec.inFile == inFile)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "it is compressed with "
                        + inFile
                        + "; rewrite it with Snappy, LZ4_RAW, Zstandard or gzip"));
  }

  /** The scratch space is overwritten. */
  byte[] compress(byte[] page, int length, int zstdLevel, ByteSink scratch) throws IOException {
    scratch.truncate(0);
    switch (this) {
      case NONE -> scratch.put(page, 0, length);
      case SNAPPY -> {
        scratch.reserve(Snappy.maxCompressedLength(length));
        scratch.truncate(Snappy.compress(page, 0, length, scratch.array(), 0));
      }
      case LZ4 -> {
        scratch.reserve(Codec.LZ4.bound(length));
        scratch.truncate(Codec.LZ4.compress(page, 0, length, scratch.array(), 0));
      }
      case ZSTD -> {
        int room = Codec.ZSTD.bound(length);
        scratch.reserve(room);
        scratch.truncate(
            (int) Zstd.compressByteArray(scratch.array(), 0, room, page, 0, length, zstdLevel));
      }
      case GZIP -> {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed, 1 << 13)) {
          out.write(page, 0, length);
        }
        return packed.toByteArray();
      }
    }
    return scratch.drain();
  }

  byte[] decompress(byte[] packed, int length) throws IOException {
    if (this == NONE || length == 0) {
      return length == 0 ? new byte[0] : packed;
    }
    byte[] page = new byte[length];
    int found =
        switch (this) {
          // Its native code trusts the length in the data.
          case SNAPPY ->
              Snappy.uncompressedLength(packed) == length
                  ? Snappy.uncompress(packed, 0, packed.length, page, 0)
                  : -1;
          case GZIP -> {
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed), 1 << 13)) {
              yield in.readNBytes(page, 0, length);
            }
          }
          default ->
              (this == LZ4 ? Codec.LZ4 : Codec.ZSTD).decompress(packed, packed.length, page, 0);
        };
    if (found != length) {
      throw new IllegalArgumentException("a page does not have its stated size");
    }
    return page;
  }
}
