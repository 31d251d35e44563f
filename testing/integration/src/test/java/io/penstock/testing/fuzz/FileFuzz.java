package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import io.airlift.compress.lzo.LzopHadoopStreams;
import io.penstock.cli.Penstock;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Row;
import io.penstock.storage.parquet.ParquetReader;
import io.penstock.storage.source.Compression;
import io.penstock.testing.duckdb.DuckDbFixture;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.xerial.snappy.SnappyFramedOutputStream;
import org.xerial.snappy.SnappyHadoopCompatibleOutputStream;

/** Fuzzes the readers of files. */
final class FileFuzz {
  private static final String CSV =
      "id,\"unit price\",day,note\r\n1,2.50,2024-03-01,\"a\n\"\"b\"\"\"\n2,,2024-03-02,é\n";
  private static final int DONE_WITH_REJECTS = 3;

  private interface Encoder {
    OutputStream around(OutputStream out) throws IOException;
  }

  private final Fuzzer fuzzer;
  private final TempFolder folder = TempFolder.create("fuzz");

  private FileFuzz(Fuzzer fuzzer) {
    this.fuzzer = fuzzer;
  }

  public static void main(String[] arguments) throws IOException {
    FileFuzz all = new FileFuzz(new Fuzzer(arguments));
    all.fuzzParquet();
    all.fuzzCompression();
    all.fuzzLoad();
    all.fuzzer.conclude();
  }

  private void fuzzParquet() throws IOException {
    List<byte[]> samples = new ArrayList<>();
    try (DuckDbFixture writer = new DuckDbFixture()) {
      for (String codec : List.of("uncompressed", "snappy", "zstd")) {
        Path file = folder.resolve(codec + ".parquet");
        writer.execute(
            "COPY (SELECT i, 'n' || i % 2 AS s, (i / 4)::decimal(30,2) AS d, [i, NULL] AS l, MAP {'k': DATE '2024-03-01'} AS m FROM range(20) r(i)) TO '"
                + file
                + "' (COMPRESSION "
                + codec
                + ")");
        samples.add(Files.readAllBytes(file));
      }
    }
    fuzzer.fuzz(
        "Parquet",
        samples,
        FileFuzz::readParquet,
        fuzzer.inputs / 4,
        List.of(FatalException.class));
    // A footer that grows or shrinks is found only if its length follows it.
    ByteBuffer file = ByteBuffer.wrap(samples.get(1)).order(ByteOrder.LITTLE_ENDIAN);
    int end = file.limit() - Long.BYTES;
    int start = end - file.getInt(end);
    fuzzer.fuzz(
        "Parquet footer",
        List.of(Arrays.copyOfRange(file.array(), start, end)),
        footer ->
            readParquet(
                ByteBuffer.allocate(start + footer.length + Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(file.array(), 0, start)
                    .put(footer)
                    .putInt(footer.length)
                    .put("PAR1".getBytes(UTF_8))
                    .array()),
        fuzzer.inputs / 4,
        List.of(FatalException.class));
  }

  private void fuzzCompression() throws IOException {
    Map<Compression, Encoder> encoders =
        Map.of(
            Compression.GZIP,
            GZIPOutputStream::new,
            Compression.ZSTD,
            ZstdOutputStream::new,
            Compression.LZ4,
            LZ4FrameOutputStream::new,
            Compression.LZO,
            out -> new LzopHadoopStreams().createOutputStream(out),
            Compression.BZIP2,
            BZip2CompressorOutputStream::new,
            Compression.SNAPPY,
            SnappyFramedOutputStream::new);
    for (Compression kind : new TreeMap<>(encoders).keySet()) {
      List<byte[]> samples = new ArrayList<>(List.of(encode(encoders.get(kind))));
      if (kind == Compression.SNAPPY) {
        samples.add(encode(SnappyHadoopCompatibleOutputStream::new));
      }
      fuzzer.fuzz(
          kind.name(),
          samples,
          file -> {
            try (InputStream plain = kind.open(new ByteArrayInputStream(file))) {
              plain.readNBytes(1 << 20);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          },
          fuzzer.inputs / 30,
          List.of(UncheckedIOException.class));
    }
  }

  private static byte[] encode(Encoder encoder) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = encoder.around(bytes)) {
      out.write(CSV.repeat(3).getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /**
   * The whole command, for how it finds headers, splits lines, infers types and reads Avro's
   * container.
   */
  private void fuzzLoad() throws IOException {
    Schema schema = new Schema.Parser().parse(Samples.AVRO_SCHEMA);
    List<byte[]> containers = new ArrayList<>();
    for (String codec : List.of("null", "snappy")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (DataFileWriter<Object> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
        out.setCodec(CodecFactory.fromString(codec)).create(schema, bytes, new byte[16]);
        for (int i = 0; i < 10; i++) {
          out.appendEncoded(ByteBuffer.wrap(Samples.AVRO_BODY));
        }
      }
      containers.add(bytes.toByteArray());
    }
    Map<String, List<byte[]>> samples =
        new TreeMap<>(
            Map.of(
                "avro",
                containers,
                "csv",
                Samples.bytes(List.of(CSV)),
                "json",
                Samples.bytes(List.of(String.join("\n", Samples.JSON)))));
    samples.forEach(
        (extension, files) ->
            fuzzer.fuzz(
                "load of " + extension,
                files,
                file -> load(extension, file),
                fuzzer.inputs / 250,
                List.of(FatalException.class)));
  }

  private void load(String extension, byte[] content) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    try {
      Path file = Files.write(folder.resolve("file." + extension), content);
      int status =
          Penstock.commandLine()
              .setOut(writer)
              .setErr(writer)
              .execute(
                  "load",
                  "--url=jdbc:h2:mem:",
                  "--table=t",
                  "--create",
                  "--dry-run",
                  "--max-errors=100000",
                  file.toString());
      assertThat(output.toString()).doesNotContain("\tat ", "java.lang.");
      if (status != 0 && status != DONE_WITH_REJECTS) {
        throw new FatalException(output.toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void readParquet(byte[] file) {
    ParquetReader reader =
        new ParquetReader(
            "file",
            file.length,
            (offset, length) -> new ByteArrayInputStream(file, (int) offset, (int) length));
    Row row = new Row();
    row.ensureSlots(reader.fields().size());
    for (int group = 0; group < reader.rowGroups().size(); group++) {
      RowStream rows = reader.read(group);
      // Nulls take no room, so a sound file may have any number of rows.
      for (int left = 10_000; left > 0 && rows.next(row); ) {
        left--;
      }
    }
  }
}
