package io.penstock.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types and codecs that DuckDB does not write, in files from parquet-java. */
class OlderParquetFilesTest {
  @TempDir Path folder;

  @Test
  void readsHalfFloats() throws IOException {
    Map<Integer, Double> values =
        Map.of(
            0x3C00,
            1.0,
            0xC100,
            -2.5,
            0x7BFF,
            65504.0,
            0x0001,
            0x1p-24,
            0x8000,
            -0.0,
            0xFC00,
            Double.NEGATIVE_INFINITY,
            0x7E00,
            Double.NaN);
    for (Map.Entry<Integer, Double> value : values.entrySet()) {
      int bits = value.getKey();
      Value read =
          roundTrip(
              "required fixed_len_byte_array(2) v (FLOAT16);",
              CompressionCodecName.UNCOMPRESSED,
              row ->
                  row.add(
                      "v",
                      Binary.fromConstantByteArray(new byte[] {(byte) bits, (byte) (bits >> 8)})));
      assertThat(Double.valueOf(read.asDouble())).isEqualTo(value.getValue());
    }
  }

  @Test
  void readsAMapWithNoValuesAsTheListOfItsKeys() throws IOException {
    Value keys =
        roundTrip(
            "required group v (MAP) { repeated group key_value { required int32 key; } }",
            CompressionCodecName.UNCOMPRESSED,
            row -> {
              Group map = row.addGroup("v");
              map.addGroup("key_value").add("key", 4);
              map.addGroup("key_value").add("key", 7);
            });
    assertThat(keys.kind()).isEqualTo(ValueKind.LIST);
    assertThat(IntStream.range(0, keys.size()).mapToLong(i -> keys.child(i).asLong()))
        .containsExactly(4L, 7L);
  }

  @Test
  void readsHadoopsLz4InOneBlockOrMany() throws IOException {
    for (String text : List.of("short", "many blocks ".repeat(100_000))) {
      assertThat(
              roundTrip(
                      "required binary v (STRING);",
                      CompressionCodecName.LZ4,
                      row -> row.add("v", text))
                  .asString())
          .isEqualTo(text);
    }
  }

  @Test
  void readsABareBlockUnderTheSameCodec() throws IOException {
    byte[] page = "no framing ".repeat(50).getBytes(UTF_8);
    byte[] block = PageCodec.LZ4.compress(page, page.length, 0, new ByteSink(0));
    assertThat(
            new Decompressors()
                .getDecompressor(CompressionCodecName.LZ4)
                .decompress(BytesInput.from(block), page.length)
                .toInputStream()
                .readNBytes(page.length))
        .isEqualTo(page);
  }

  private Value roundTrip(String column, CompressionCodecName codec, Consumer<Group> fill)
      throws IOException {
    Path file = folder.resolve("f.parquet");
    Files.deleteIfExists(file);
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + column + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(schema)
            .withCompressionCodec(codec)
            .build()) {
      Group written = new SimpleGroup(schema);
      fill.accept(written);
      writer.write(written);
    }
    byte[] bytes = Files.readAllBytes(file);
    Row row = new Row();
    assertThat(
            new ParquetReader(
                    "f",
                    bytes.length,
                    (offset, length) -> new ByteArrayInputStream(bytes, (int) offset, (int) length))
                .read(0)
                .next(row))
        .isTrue();
    return row.value(0);
  }
}
