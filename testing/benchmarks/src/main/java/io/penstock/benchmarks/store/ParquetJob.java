package io.penstock.benchmarks.store;

import io.penstock.benchmarks.AvroBytes;
import io.penstock.benchmarks.AvroEvents;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.shape.NestedOrders;
import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeRows;
import io.penstock.cli.demo.Event;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.avro.Schema;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * What is written as Parquet, and how. Each job differs from the usual events, or from the plain
 * {@link Shape}, in one way.
 *
 * @param rowShare what part of {@code --rows} its distinct messages are
 * @param copies how many times they are loaded
 */
record ParquetJob(
    String name,
    Rows rows,
    double rowShare,
    int copies,
    Spread spread,
    CompressionCodecName codec) {
  /** The last column of the rows that are written to partitions. */
  static final String PARTITION_COLUMN = "part";

  private static final int FEWEST_ROWS = 1000;
  private static final int HIVE_PARTITIONS = 1000;

  /**
   * Messages, each made from its number alone.
   *
   * @param avroSchema gives the columns' types for JSON too
   * @param flawed whether one in 101 is cut short
   */
  record Rows(String avroSchema, Input input, LongFunction<byte[]> body, boolean flawed) {
    Schema schema() {
      return new Schema.Parser().parse(avroSchema);
    }
  }

  /** How many Kafka partitions, tables and Hive partitions the rows are dealt to. */
  record Spread(int sources, int tables, int folders) {
    private static final Spread NONE = new Spread(Stage.TASKS, 1, 1);

    /** A consumer hands over the records of one partition in runs. */
    private static final int RUN = 500;

    /** Each task has its own sources, and each source feeds one table. */
    int sourceOf(int task, int message) {
      return message / RUN % (sources / Stage.TASKS) * Stage.TASKS + task;
    }

    String tableOf(int source) {
      return "t" + source % tables;
    }
  }

  static final ParquetJob EVENTS =
      of(
          "",
          new Rows(AvroEvents.SCHEMA, Input.AVRO, id -> AvroEvents.encode(Event.withId(id)), false),
          1);

  static List<ParquetJob> all() {
    ParquetJob plain = shaped("plain");
    ShapeRows plainRows = new ShapeRows(shape("plain"));
    return List.of(
        EVENTS,
        plain,
        shaped("narrow"),
        shaped("wide"),
        shaped("texts"),
        of("nested", new Rows(NestedOrders.SCHEMA, Input.AVRO, NestedOrders::encode, false), 0.5),
        shaped("nulls"),
        plain.spread("partitions", new Spread(200, 1, 1)),
        plain.spread("tables", new Spread(100, 100, 1)),
        of("hive", withPartitionColumn(plain.rows), 1)
            .spread("hive", new Spread(Stage.TASKS, 1, HIVE_PARTITIONS)),
        shaped("rejected"),
        of("json", new Rows(plainRows.avroSchema(), Input.JSON, plainRows::json, false), 1),
        plain.compressed("lz4", CompressionCodecName.LZ4_RAW, 1),
        plain.compressed("zstd", CompressionCodecName.ZSTD, 1),
        plain.compressed("gzip", CompressionCodecName.GZIP, 0.25),
        plain.compressed("uncompressed", CompressionCodecName.UNCOMPRESSED, 1),
        of("tiny", plain.rows, 0),
        new ParquetJob("tenfold", plain.rows, 1, 10, plain.spread, plain.codec));
  }

  int messages(Options options) {
    return Math.max(FEWEST_ROWS, (int) (options.rows * rowShare));
  }

  /** How many rows the files should come to hold. */
  long goodRows(Options options) {
    int messages = messages(options);
    return (long) copies * (rows.flawed ? messages - (messages + 100) / 101 : messages);
  }

  private static ParquetJob of(String name, Rows rows, double rowShare) {
    return new ParquetJob(name, rows, rowShare, 1, Spread.NONE, CompressionCodecName.SNAPPY);
  }

  private static ParquetJob shaped(String name) {
    Shape shape = shape(name);
    ShapeRows rows = new ShapeRows(shape);
    return of(
        name,
        new Rows(rows.avroSchema(), Input.AVRO, rows::avro, shape.isFlawed(0)),
        shape.rowShare());
  }

  private static Shape shape(String name) {
    return Shape.ALL.stream().filter(shape -> shape.name().equals(name)).findFirst().orElseThrow();
  }

  private ParquetJob spread(String newName, Spread over) {
    return new ParquetJob(newName, rows, rowShare, copies, over, codec);
  }

  private ParquetJob compressed(String newName, CompressionCodecName with, double share) {
    return new ParquetJob(newName, rows, share, copies, spread, with);
  }

  /** Neighbouring rows go to different partitions, which is the harder case. */
  private static Rows withPartitionColumn(Rows rows) {
    return new Rows(
        rows.avroSchema.replaceFirst(
            "]}$", ",{\"name\":\"" + PARTITION_COLUMN + "\",\"type\":\"int\"}]}"),
        Input.AVRO,
        row ->
            AvroBytes.of(
                out -> {
                  out.writeFixed(rows.body.apply(row));
                  out.writeInt((int) (row % HIVE_PARTITIONS));
                }),
        false);
  }
}
