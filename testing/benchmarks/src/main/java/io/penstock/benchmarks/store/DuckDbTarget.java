package io.penstock.benchmarks.store;

import io.penstock.benchmarks.load.LoadTarget;
import io.penstock.benchmarks.load.LoadVariation;
import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeFiles;
import io.penstock.cli.demo.cluster.TempFolder;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.HashMap;
import java.util.Map;

/**
 * A DuckDB file or a folder of Parquet files. The peer is DuckDB's own reader, in this running
 * process.
 */
public final class DuckDbTarget implements LoadTarget {
  private static final String IN_MEMORY = "jdbc:duckdb:";

  private final boolean isParquet;
  private TempFolder folder = TempFolder.create("target");

  public DuckDbTarget(boolean isParquet) {
    this.isParquet = isParquet;
  }

  public static void convert(ShapeFiles files, Path parquet) {
    run(IN_MEMORY, "COPY (" + select(files) + ") TO '" + parquet + "' (FORMAT parquet)");
  }

  @Override
  public Map<String, String> emptied(Shape shape) {
    folder.close();
    folder = TempFolder.create("target");
    if (!isParquet) {
      run(database(), "CREATE TABLE t (" + shape.describe("%s %s", DuckDbTarget::typeOf) + ")");
      return Map.of("connection.url", database());
    }
    Map<String, String> settings =
        new HashMap<>(Map.of("connection.url", "file:" + folder.path(), "auto.create", "true"));
    for (int i = 0; i < shape.columns().size(); i++) {
      settings.put("column.c" + i + ".type", typeOf(shape.columns().get(i)));
    }
    return settings;
  }

  @Override
  public String peer() {
    return "DuckDB's read_csv";
  }

  @Override
  public void loadAsPeer(ShapeFiles files, LoadVariation.Source source) {
    if (isParquet) {
      convert(files, folder.resolve("t.parquet"));
    } else {
      run(database(), "INSERT INTO t " + select(files));
    }
  }

  @Override
  public String checksum(Shape shape) {
    String table = isParquet ? "read_parquet('" + folder.path() + "/**/*.parquet')" : "t";
    return run(
        isParquet ? IN_MEMORY : database(),
        "SELECT count(*) || ' rows, ' || sum(hash("
            + shape.describe("%s", kind -> "")
            + ")) FROM "
            + table);
  }

  private String database() {
    return IN_MEMORY + folder.resolve("t.duckdb");
  }

  private static String select(ShapeFiles files) {
    return "FROM read_csv('%s', header = true, auto_detect = false, columns = {%s})"
        .formatted(files.csv(), files.shape().describe("%s: '%s'", DuckDbTarget::typeOf));
  }

  /** A name that both DuckDB and Penstock know. */
  private static String typeOf(Shape.Kind kind) {
    return kind == Shape.Kind.DOUBLE ? "double" : kind.sql;
  }

  private static String run(String url, String sql) {
    return LoadTarget.run(() -> DriverManager.getConnection(url), sql);
  }
}
