package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import io.airlift.compress.lzo.LzopHadoopStreams;
import io.penstock.testing.duckdb.DuckDbFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyFramedOutputStream;
import org.xerial.snappy.SnappyHadoopCompatibleOutputStream;

/** Compressed and typed files, written by other code than reads them. */
class LoadFormatsIT extends PostgresLoadScenario {
  private static final Schema AVRO =
      new Schema.Parser()
          .parse(
              """
      {"type": "record", "name": "r", "fields": [{"name": "id", "type": "long"}, {"name": "name", "type": ["null", "string"]},
        {"name": "day", "type": {"type": "int", "logicalType": "date"}}]}""");

  private interface Encoder {
    OutputStream around(OutputStream out) throws IOException;
  }

  private static final Map<String, Encoder> ENCODERS =
      Map.of(
          "gz", GZIPOutputStream::new,
          "zst", ZstdOutputStream::new,
          "lz4", LZ4FrameOutputStream::new,
          "sz", SnappyFramedOutputStream::new,
          "snappy", SnappyHadoopCompatibleOutputStream::new,
          "lzo", out -> new LzopHadoopStreams().createOutputStream(out),
          "bz2", BZip2CompressorOutputStream::new);

  static byte[] gzip(String text) throws IOException {
    return compress("gz", text);
  }

  private static byte[] compress(String extension, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = ENCODERS.get(extension).around(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "lz4", "sz", "snappy", "lzo", "bz2"})
  void aCutFileIsAnErrorAndTheWholeOneFinishesTheLoad(String extension) throws IOException {
    createTable();
    byte[] whole = compress(extension, csv(1, 30_000));
    assertThat(load(file("a.csv." + extension, Arrays.copyOf(whole, whole.length - 3))).failed())
        .contains("Cannot read");
    load(file("a.csv." + extension, whole)).succeeded();
    assertEachOnce(1, 30_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gz", "zst", "lz4", "sz", "snappy", "lzo", "bz2"})
  void readsEveryMember(String extension) throws IOException {
    createTable();
    Path file = file("a.csv." + extension, compress(extension, csv(1, 2) + "3,na"));
    Files.write(file, compress(extension, "me\n4,\n"), StandardOpenOption.APPEND);
    load(file).succeeded();
    assertEachOnce(1, 4);
  }

  @Test
  void saysWhatItDoesNotRead() throws IOException {
    createTable();
    assertThat(load(file("a.orc", "ORC")).endedWith(2)).contains("ORC files are not supported");
    assertThat(load("abfss://box/a.csv").failed()).contains("Azure", "not supported");
    assertThat(load(file("a.csv", "id\n"), file("b.json", "")).endedWith(2))
        .contains("several formats");
    assertThat(load(folder.resolve("*.tsv")).failed()).contains("no file at");
    Path unnamed = file("dump", gzip(csv(1, 2)));
    assertThat(load(unnamed).failed()).contains("--compression gzip");
    load("--compression=gzip", unnamed, file("empty", gzip(""))).succeeded();
    assertEachOnce(1, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "snappy", "zstandard"})
  void loadsAvroContainers(String codec) throws IOException {
    byte[] whole = avro(codec, 3000);
    createTable();
    store.execute("ALTER TABLE t ADD day date");
    assertThat(load(file("a.avro", Arrays.copyOf(whole, whole.length - 20))).failed())
        .contains("cut short");
    load(file("a.avro", whole)).succeeded();
    assertEachOnce(1, 3000);
    assertThat(store.query("SELECT * FROM t WHERE id < 3"))
        .containsExactly(row(1, "n1", "1970-01-02"), row(2, null, "1970-01-03"));
  }

  @Test
  void typedRowsAreRejectedAsJsonThatLoads() throws IOException {
    store.execute("CREATE TABLE t (id bigint, name text NOT NULL, day date)");
    Path rejects = folder.resolve("bad");
    load("--rejects", rejects, file("a.avro", avro("null", 3))).endedWith(3);
    assertThat(Files.readString(rejects))
        .contains("Row 2 of", "\n{\"id\":2,\"name\":null,\"day\":\"1970-01-03\"}\n");
    store.execute("ALTER TABLE t ALTER name DROP NOT NULL");
    assertThat(load(rejects).failed()).contains("--format json");
    load("--format=json", rejects).succeeded();
    assertEachOnce(1, 3);
  }

  @Test
  void loadsAFolderOfParquetWithItsPartitions() {
    try (DuckDbFixture writer = new DuckDbFixture()) {
      writer.execute(
          ("COPY (SELECT i AS id, (i / 4)::decimal(9,2) AS total, [i] AS tags, 'a/' || (i %% 2) AS part FROM range(1, 5001) r(i))"
                  + " TO '%s' (FORMAT parquet, PARTITION_BY (part), ROW_GROUP_SIZE 2048)")
              .formatted(folder.resolve("lake")));
    }
    file("lake/_SUCCESS", "");
    load("--create", folder.resolve("lake")).succeeded();
    assertEachOnce(1, 5000);
    assertThat(columnTypes())
        .containsExactly("id bigint", "total numeric", "tags bigint[]", "part text");
    assertThat(store.query("SELECT total, tags, part FROM t WHERE id = 3"))
        .containsExactly(row("0.75", List.of(3), "a/1"));
  }

  private static byte[] avro(String codec, int rows) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>(AVRO))) {
      out.setCodec(CodecFactory.fromString(codec)).setSyncInterval(4000).create(AVRO, bytes);
      for (int id = 1; id <= rows; id++) {
        out.append(
            new GenericRecordBuilder(AVRO)
                .set("id", (long) id)
                .set("name", id % 2 == 0 ? null : "n" + id)
                .set("day", id)
                .build());
      }
    }
    return bytes.toByteArray();
  }
}
