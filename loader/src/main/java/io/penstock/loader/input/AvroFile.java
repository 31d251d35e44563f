package io.penstock.loader.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.formats.avro.AvroBlocks;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.storage.source.Compression;
import io.penstock.storage.source.SourceFile;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.xerial.snappy.Snappy;

/**
 * Reads an Avro container file. Avro's own reader takes a file that is cut short for a whole one,
 * and allocates whatever a length says.
 */
record AvroFile(SourceFile file, FileRules rules, LoadContext context, Numbering records) {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final int SYNC_BYTES = 16;

  /** Records may take no bytes, so a count alone could keep a reader busy for ever. */
  private static final long MOST_RECORDS_PER_BLOCK = 1 << 26;

  void read() throws IOException {
    try (BufferedInputStream in = new BufferedInputStream(rules.open(file, context))) {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        throw new IOException("it is not an Avro container file");
      }
      Decoder framing = DecoderFactory.get().directBinaryDecoder(in, null);
      Map<String, String> header = readHeader(in, framing);
      byte[] sync = take(in, SYNC_BYTES);
      AvroBlocks blocks = blocksOf(header.getOrDefault("avro.schema", ""));
      RowPacker rows =
          new RowPacker(
              IntStream.range(0, blocks.shape().size()).mapToObj(blocks.shape()::field).toList(),
              records);
      while (Compression.peek(in) >= 0) {
        long count = framing.readLong();
        byte[] block = take(in, framing.readLong());
        if (count < 0
            || count > MOST_RECORDS_PER_BLOCK
            || !Arrays.equals(take(in, SYNC_BYTES), sync)) {
          throw new IOException("a block is damaged");
        }
        blocks.open(decompress(header.getOrDefault("avro.codec", "null"), block));
        for (long i = 0; i < count; i++) {
          rows.add(blocks.next());
        }
        blocks.expectEnd();
      }
      rows.flush();
    } catch (BadRowException e) {
      throw new IOException(
          "a block after row " + records.records() + " is damaged: " + e.getMessage(), e);
    }
  }

  private static AvroBlocks blocksOf(String schema) throws IOException {
    try {
      return new AvroBlocks(schema);
    } catch (FatalException e) {
      throw new IOException(String.valueOf(e.getMessage()).replaceFirst("\\.$", ""), e);
    }
  }

  private Map<String, String> readHeader(InputStream in, Decoder framing) throws IOException {
    Map<String, String> header = new HashMap<>();
    for (long entries = framing.readLong(); entries != 0; entries = framing.readLong()) {
      if (entries < 0) {
        framing.readLong();
      }
      for (long left = entries < 0 ? -entries : entries; left > 0; left--) {
        String key = new String(take(in, framing.readLong()), UTF_8);
        String value = new String(take(in, framing.readLong()), UTF_8);
        if (key.equals("avro.schema") || key.equals("avro.codec")) {
          header.put(key, value);
        }
      }
    }
    return header;
  }

  private byte[] decompress(String codec, byte[] block) throws IOException {
    InputStream compressed = new ByteArrayInputStream(block);
    return switch (codec) {
      case "null" -> block;
      case "deflate" -> drain(new DeflateCompressorInputStream(compressed, withoutHeader()));
      case "zstandard" -> drain(Compression.ZSTD.open(compressed));
      case "bzip2" -> drain(Compression.BZIP2.open(compressed));
      case "snappy" -> unsnap(block);
      default ->
          throw new IOException("its codec is not null, deflate, snappy, zstandard or bzip2");
    };
  }

  private static DeflateParameters withoutHeader() {
    DeflateParameters parameters = new DeflateParameters();
    parameters.setWithZlibHeader(false);
    return parameters;
  }

  /** The block ends in a CRC-32 of its plain bytes. */
  private byte[] unsnap(byte[] block) throws IOException {
    int length = block.length - Integer.BYTES;
    if (length < 1 || !Snappy.isValidCompressedBuffer(block, 0, length)) {
      throw new IOException("a block is damaged");
    }
    byte[] plain = new byte[withinLimit(Snappy.uncompressedLength(block, 0, length))];
    Snappy.uncompress(block, 0, length, plain, 0);
    CRC32 checksum = new CRC32();
    checksum.update(plain);
    if ((int) checksum.getValue() != ByteBuffer.wrap(block).getInt(length)) {
      throw new IOException("a block fails its checksum");
    }
    return plain;
  }

  private byte[] drain(InputStream plain) throws IOException {
    try (plain) {
      byte[] bytes = plain.readNBytes(rules.maxRecordBytes() + 1);
      withinLimit(bytes.length);
      return bytes;
    }
  }

  private byte[] take(InputStream in, long length) throws IOException {
    byte[] bytes = in.readNBytes(withinLimit(length));
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  private int withinLimit(long length) throws IOException {
    if (length < 0 || length > rules.maxRecordBytes()) {
      throw new IOException(
          "a block is damaged, or has more than the "
              + rules.maxRecordBytes()
              + " bytes that --max-line-bytes allows");
    }
    return (int) length;
  }
}
