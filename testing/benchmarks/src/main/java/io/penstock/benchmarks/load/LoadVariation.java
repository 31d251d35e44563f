package io.penstock.benchmarks.load;

import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.shape.Shape;
import java.util.List;

/**
 * A load that differs from a plain CSV file into PostgreSQL in one way.
 *
 * @param size how many times the shape's usual rows it has
 */
public record LoadVariation(String name, Shape shape, Source source, Store store, double size) {
  public enum Source {
    CSV,
    GZIP,
    FILES,
    FIXED,
    JSON,
    AVRO,
    PARQUET,
    TOPIC,
    TABLE
  }

  enum Store {
    POSTGRES,
    JDBC,
    MARIADB,
    DUCKDB,
    PARQUET,
    CLICKHOUSE
  }

  static final LoadVariation PLAIN = of("plain");

  static final List<LoadVariation> ALL =
      List.of(
          PLAIN,
          of("narrow"),
          of("wide"),
          of("texts"),
          of("nested"),
          of("nulls"),
          of("rejected"),
          sized("tiny", 0.001),
          sized("tenfold", 10),
          from("files", Source.FILES),
          from("gzip", Source.GZIP),
          from("fixed", Source.FIXED),
          from("json", Source.JSON),
          from("avro", Source.AVRO),
          from("parquet", Source.PARQUET),
          from("topic", Source.TOPIC),
          from("table", Source.TABLE),
          into("jdbc", Store.JDBC, 1),
          into("mariadb", Store.MARIADB, 1),
          into("duckdb", Store.DUCKDB, 1),
          into("parquet", Store.PARQUET, 1),
          into("clickhouse", Store.CLICKHOUSE, 0.1));

  int rows(Options options) {
    return (int) (size * shape.rowsPerTopic(options));
  }

  /**
   * The variation whose peer it is held against: where no peer does this very job, the plain one.
   */
  LoadVariation yardstick() {
    return switch (source) {
      case FIXED, JSON, AVRO, PARQUET, TOPIC -> PLAIN;
      default -> store == Store.JDBC ? PLAIN : this;
    };
  }

  private static LoadVariation of(String shapeName) {
    Shape shape =
        Shape.ALL.stream().filter(each -> each.name().equals(shapeName)).findFirst().orElseThrow();
    return new LoadVariation(shapeName, shape, Source.CSV, Store.POSTGRES, 1);
  }

  private static LoadVariation sized(String name, double size) {
    return new LoadVariation(name, PLAIN.shape, Source.CSV, Store.POSTGRES, size);
  }

  private static LoadVariation from(String name, Source source) {
    return new LoadVariation("from-" + name, PLAIN.shape, source, Store.POSTGRES, 1);
  }

  private static LoadVariation into(String name, Store store, double size) {
    return new LoadVariation("into-" + name, PLAIN.shape, Source.CSV, store, size);
  }
}
