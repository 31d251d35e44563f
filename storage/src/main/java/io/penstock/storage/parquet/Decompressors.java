package io.penstock.storage.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Hands {@link PageCodec} to parquet-java's reader. */
final class Decompressors implements CompressionCodecFactory {
  /** A larger page is taken for damage, so that its header cannot drive an allocation. */
  private static final long MAX_PAGE_BYTES = Runtime.getRuntime().maxMemory() / 2;

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName name) {
    throw new UnsupportedOperationException("Only for reading");
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
    boolean isOldLz4 = name == CompressionCodecName.LZ4;
    PageCodec codec = isOldLz4 ? PageCodec.LZ4 : PageCodec.of(name);
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput packed, int length) throws IOException {
        if (length > MAX_PAGE_BYTES) {
          throw new IllegalArgumentException(
              "a page of " + length + " bytes is over half the heap");
        }
        byte[] bytes = packed.toInputStream().readNBytes((int) packed.size());
        byte[] page = isOldLz4 ? HadoopLz4.decompress(bytes, length) : null;
        return BytesInput.from(page != null ? page : codec.decompress(bytes, length));
      }

      @Override
      public void decompress(ByteBuffer packed, int packedLength, ByteBuffer page, int length) {
        throw new UnsupportedOperationException("Only on the heap");
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public void release() {}
}
