package io.penstock.benchmarks.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.benchmarks.InputFolder;
import io.penstock.benchmarks.store.DuckDbTarget;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** The first rows of a shape as files. Only the CSV has a header. */
public record ShapeFiles(InputFolder folder, Shape shape, int rows) {
  private static final int SMALL_FILES = 200;
  private static final int FIELD_WIDTH = 24;

  public Path csv() {
    return csv("csv", 0, rows, new ShapeRows(shape)::csv);
  }

  /** For a peer that cannot skip bad rows. */
  public Path goodCsv() {
    return shape.flaw() == Shape.Flaw.NONE
        ? csv()
        : csv(
            "good.csv",
            0,
            rows,
            row -> shape.isFlawed(row) ? new byte[0] : new ShapeRows(shape).csv(row));
  }

  public List<Path> smallCsvs() {
    return IntStream.range(0, SMALL_FILES)
        .mapToObj(
            i ->
                csv(
                    "parts/%03d.csv".formatted(i),
                    (long) rows * i / SMALL_FILES,
                    rows * (i + 1L) / SMALL_FILES,
                    new ShapeRows(shape)::csv))
        .toList();
  }

  public Path gzip() {
    return folder.written(
        name("csv.gz"),
        out -> {
          try (OutputStream packed = new GZIPOutputStream(out)) {
            Files.copy(csv(), packed);
          }
        });
  }

  public Path fixed() {
    return folder.written(name("txt"), out -> writeLines(out, 0, rows, this::fixedLine));
  }

  public String widths() {
    return shape.describe("%2$s", kind -> Integer.toString(FIELD_WIDTH));
  }

  public Path json() {
    return folder.written(
        name("jsonl"), out -> writeLines(out, 0, rows, new ShapeRows(shape)::json));
  }

  public Path avro() {
    ShapeRows source = new ShapeRows(shape);
    return folder.written(
        name("avro"),
        out -> {
          try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
            file.setCodec(CodecFactory.snappyCodec())
                .create(new Schema.Parser().parse(source.avroSchema()), out);
            for (int row = 0; row < rows; row++) {
              file.appendEncoded(ByteBuffer.wrap(source.avro(row)));
            }
          }
        });
  }

  public Path parquet() {
    return folder.made(name("parquet"), file -> DuckDbTarget.convert(this, file));
  }

  private Path csv(String extension, long from, long to, LongFunction<byte[]> lines) {
    return folder.written(
        name(extension),
        out -> {
          out.write((shape.describe("%s", kind -> "") + "\n").getBytes(UTF_8));
          writeLines(out, from, to, lines);
        });
  }

  private String name(String extension) {
    return shape.name() + "-" + rows + "." + extension;
  }

  private static void writeLines(OutputStream out, long from, long to, LongFunction<byte[]> lines)
      throws IOException {
    for (long row = from; row < to; row++) {
      byte[] line = lines.apply(row);
      if (line.length > 0) {
        out.write(line);
        out.write('\n');
      }
    }
  }

  private byte[] fixedLine(long row) {
    return new ShapeRows(shape)
        .values(row).stream()
            .map(ShapeRows::spell)
            .map(text -> text + " ".repeat(FIELD_WIDTH - text.length()))
            .collect(Collectors.joining())
            .getBytes(UTF_8);
  }
}
