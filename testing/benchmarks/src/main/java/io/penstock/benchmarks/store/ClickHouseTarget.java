package io.penstock.benchmarks.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.benchmarks.load.LoadTarget;
import io.penstock.benchmarks.load.LoadVariation;
import io.penstock.benchmarks.shape.ClickHouseShapes;
import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeFiles;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.ClickHouseServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;

/** ClickHouse, with the file in one request as the peer. */
public final class ClickHouseTarget implements LoadTarget {
  private final ClickHouseDatabase database = ClickHouseServer.shared().newDatabase();

  @Override
  public Map<String, String> emptied(Shape shape) {
    database.execute("DROP TABLE IF EXISTS penstock_offsets");
    database.execute(
        "CREATE OR REPLACE TABLE t (%s) ENGINE = MergeTree ORDER BY c0 SETTINGS non_replicated_deduplication_window = 10000, fsync_after_insert = 1, fsync_part_directory = 1"
            .formatted(shape.describe("%s %s", ClickHouseShapes::typeOf)));
    return database.settings();
  }

  @Override
  public String peer() {
    return "INSERT with FORMAT CSVWithNames";
  }

  @Override
  public void loadAsPeer(ShapeFiles files, LoadVariation.Source source) {
    try {
      database.execute(
          "INSERT INTO t FORMAT CSVWithNames\n" + Files.readString(files.csv(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The server's own reader trims texts, and does not always find the nearest double. */
  @Override
  public String checksum(Shape shape) {
    String values =
        shape.describe(
            "%2$s(%1$s)",
            kind ->
                switch (kind) {
                  case WORDS -> "trimRight";
                  case DOUBLE -> "toFloat32";
                  default -> "";
                });
    return database.execute(
        "SELECT concat(count(), ' rows, ', sum(cityHash64(" + values + "))) FROM t");
  }
}
