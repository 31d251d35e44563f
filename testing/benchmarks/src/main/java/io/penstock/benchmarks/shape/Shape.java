package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Stage;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * An input that differs from the usual events in one way. The first column is the row's number.
 *
 * @param rowShare what part of {@code --rows} it has, so that all loads take about as long
 */
public record Shape(
    String name,
    List<Kind> columns,
    double rowShare,
    double nullShare,
    int topics,
    int partitions,
    Flaw flaw) {
  public enum Kind {
    LONG("bigint", "INT64", "\"long\""),
    INT("int", "INT32", "\"int\""),
    DOUBLE("float8", "FLOAT64", "\"double\""),
    TIME("timestamp", "TIMESTAMP", "{\"type\":\"long\",\"logicalType\":\"timestamp-millis\"}"),
    WORDS("text", "STRING", "\"string\""),
    PAGES("text", "STRING", "\"string\""),
    DOCUMENT("jsonb", "STRING", "\"string\"");

    public final String sql;
    final String connect;
    final String avro;

    Kind(String sql, String connect, String avro) {
      this.sql = sql;
      this.connect = connect;
      this.avro = avro;
    }
  }

  /** What is wrong with one row in a hundred. */
  public enum Flaw {
    NONE,
    CUT_SHORT,
    BREAKS_A_CHECK
  }

  private static final List<Kind> MIX =
      List.of(Kind.LONG, Kind.WORDS, Kind.TIME, Kind.INT, Kind.DOUBLE);
  private static final int FOUR = Stage.PARTITIONS;

  private static final int TINY_ROWS = 1000;

  /** So short that it is timed from its start. */
  static final Shape TINY = new Shape("tiny", mix(10), 0, 0, 1, FOUR, Flaw.NONE);

  public static final List<Shape> ALL =
      List.of(
          new Shape("plain", mix(10), 1, 0, 1, FOUR, Flaw.NONE),
          new Shape("narrow", mix(3), 2, 0, 1, FOUR, Flaw.NONE),
          new Shape("wide", mix(200), 0.06, 0, 1, FOUR, Flaw.NONE),
          new Shape("texts", List.of(Kind.LONG, Kind.PAGES), 0.015, 0, 1, FOUR, Flaw.NONE),
          new Shape("nested", List.of(Kind.LONG, Kind.DOCUMENT), 0.3, 0, 1, FOUR, Flaw.NONE),
          new Shape("nulls", mix(50), 0.6, 0.9, 1, FOUR, Flaw.NONE),
          new Shape("one-partition", mix(10), 1, 0, 1, 1, Flaw.NONE),
          new Shape("partitions", mix(10), 1, 0, 1, 200, Flaw.NONE),
          new Shape("topics", mix(10), 1, 0, 100, 1, Flaw.NONE),
          new Shape("rejected", mix(10), 1, 0, 1, FOUR, Flaw.CUT_SHORT),
          new Shape("refused", mix(10), 0.1, 0, 1, FOUR, Flaw.BREAKS_A_CHECK));

  public int rowsPerTopic(Options options) {
    return equals(TINY) ? TINY_ROWS : (int) (options.rows * rowShare / topics);
  }

  List<String> tables() {
    return IntStream.range(0, topics).mapToObj(i -> "t" + i).toList();
  }

  /** The columns of a table, and the check that its flawed rows break. */
  String definition(Function<Kind, String> types) {
    return describe("%s %s", types)
        + (flaw == Flaw.BREAKS_A_CHECK ? ", CHECK (c0 % 101 <> 0)" : "");
  }

  public boolean isFlawed(long row) {
    return flaw != Flaw.NONE && row % 101 == 0;
  }

  /** Each column's name and a spelling of its kind, joined by commas. */
  public String describe(String format, Function<Kind, String> spelling) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> format.formatted("c" + i, spelling.apply(columns.get(i))))
        .collect(Collectors.joining(","));
  }

  private static List<Kind> mix(int width) {
    return IntStream.range(0, width).mapToObj(i -> MIX.get(i % MIX.size())).toList();
  }
}
