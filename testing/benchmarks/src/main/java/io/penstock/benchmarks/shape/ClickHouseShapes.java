package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.CountedRows;
import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.store.ClickHouseInsert;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.ClickHouseServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A shape's tables in ClickHouse. */
public final class ClickHouseShapes implements ShapeStore {
  private static final String CREATE =
      "CREATE OR REPLACE TABLE %s (%s) ENGINE = MergeTree ORDER BY tuple() SETTINGS non_replicated_deduplication_window = 10000, fsync_after_insert = 1, fsync_part_directory = 1";

  private final ClickHouseDatabase database = ClickHouseServer.shared().newDatabase();
  private final Shape shape;
  private final int rowsPerTopic;

  ClickHouseShapes(Shape shape, int rowsPerTopic) {
    this.shape = shape;
    this.rowsPerTopic = rowsPerTopic;
  }

  @Override
  public Map<String, String> settings() {
    return database.settings();
  }

  @Override
  public Map<String, String> peerSettings(String sinkClass) {
    return ClickHouseInsert.peerSettings(database);
  }

  @Override
  public Destination emptied(String connector) {
    String columns = shape.describe("%s Nullable(%s)", ClickHouseShapes::typeOf);
    shape.tables().forEach(table -> database.execute(CREATE.formatted(table, columns)));
    return new CountedRows(ShapeCheck.goodRows(shape, rowsPerTopic), this::count, this::check);
  }

  private long count() {
    return Long.parseLong(
        database.execute(
            "SELECT sum(total_rows) FROM system.tables WHERE database = currentDatabase() AND match(name, '^t[0-9]')"));
  }

  private void check() {
    for (String table : shape.tables()) {
      ShapeCheck check = new ShapeCheck(shape, rowsPerTopic);
      database
          .execute("SELECT * FROM " + table + " FORMAT TabSeparatedRaw")
          .lines()
          .forEach(line -> check.add(fieldsOf(line)));
      check.finish();
    }
  }

  private static List<@Nullable String> fieldsOf(String line) {
    List<@Nullable String> fields = new ArrayList<>();
    for (String field : line.split("\t", -1)) {
      fields.add(field.equals("\\N") ? null : field);
    }
    return fields;
  }

  public static String typeOf(Shape.Kind kind) {
    return switch (kind) {
      case LONG -> "Int64";
      case INT -> "Int32";
      case DOUBLE -> "Float64";
      case TIME -> "DateTime64(3, 'UTC')";
      case WORDS, PAGES, DOCUMENT -> "String";
    };
  }
}
