package io.penstock.benchmarks.store;

import io.penstock.benchmarks.load.Commands;
import io.penstock.benchmarks.load.LoadTarget;
import io.penstock.benchmarks.load.LoadVariation;
import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeFiles;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** PostgreSQL, with psql as the peer. */
public final class PostgresTarget implements LoadTarget {
  private final PostgresServer server = PostgresServer.start(PostgresEvents.SETTINGS);
  private final PostgresDatabase database = server.newDatabase();
  private final PostgresDatabase origin = server.newDatabase();

  @Override
  public Map<String, String> emptied(Shape shape) {
    database.execute("DROP TABLE IF EXISTS t, penstock_offsets", definition(shape), "CHECKPOINT");
    return database.settings();
  }

  /**
   * Another database, whose table {@code t} has the rows of the first files that it was asked for.
   */
  public PostgresDatabase origin(ShapeFiles files) {
    if (LoadTarget.run(origin::connect, "SELECT to_regclass('t') IS NULL").equals("t")) {
      origin.execute(definition(files.shape()));
      Commands.run(Commands.psql(origin, List.of(copy(files.csv()))));
      origin.execute("ALTER TABLE t ADD PRIMARY KEY (c0)", "VACUUM ANALYZE t");
    }
    return origin;
  }

  @Override
  public String peer() {
    return "psql \\copy";
  }

  @Override
  public void loadAsPeer(ShapeFiles files, LoadVariation.Source source) {
    List<String> copies =
        switch (source) {
          case FILES -> files.smallCsvs().stream().map(PostgresTarget::copy).toList();
          case GZIP ->
              List.of("\\copy t FROM PROGRAM 'gzip -dc \"" + files.gzip() + "\"' CSV HEADER");
          case TABLE -> List.of("\\copy t FROM PROGRAM '" + unloading(origin(files)) + "' BINARY");
          default -> List.of(copy(files.goodCsv()));
        };
    Commands.run(Commands.psql(database, copies));
  }

  /** Fixed widths cannot keep a space at the end of a text. */
  @Override
  public String checksum(Shape shape) {
    String values =
        IntStream.range(0, shape.columns().size())
            .mapToObj(
                i -> shape.columns().get(i) == Shape.Kind.WORDS ? "rtrim(c" + i + ")" : "c" + i)
            .collect(Collectors.joining(","));
    return LoadTarget.run(
        database::connect,
        "SELECT count(*) || ' rows, ' || sum(hash_record_extended(ROW(" + values + "), 0)) FROM t");
  }

  private static String unloading(PostgresDatabase from) {
    return Commands.psql(from, List.of("COPY t TO STDOUT BINARY")).stream()
        .collect(Collectors.joining("\" \"", "\"", "\""));
  }

  private static String definition(Shape shape) {
    return "CREATE TABLE t (" + shape.describe("%s %s", kind -> kind.sql) + ")";
  }

  private static String copy(Path file) {
    return "\\copy t FROM '" + file + "' CSV HEADER";
  }
}
