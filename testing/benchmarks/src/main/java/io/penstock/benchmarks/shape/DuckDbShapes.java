package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.export.Consumed;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.Kafka;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.cli.demo.cluster.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** A shape's tables in a DuckDB file. The worker locks it, so progress is the consumer group's. */
final class DuckDbShapes implements ShapeStore {
  private static final List<String> FILES = List.of("shapes.db", "shapes.db.wal");

  private final TempFolder folder = TempFolder.create("duckdb");
  private final Kafka kafka;
  private final Shape shape;
  private final int rowsPerTopic;

  DuckDbShapes(Kafka kafka, Shape shape, int rowsPerTopic) {
    this.kafka = kafka;
    this.shape = shape;
    this.rowsPerTopic = rowsPerTopic;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("connection.url", urlIn(folder));
  }

  @Override
  public Path archive() {
    return Checkout.fullArchive();
  }

  @Override
  public Destination emptied(String connector) {
    // The last load's tasks write a checkpoint as they close the file.
    Wait.until("the worker has released the file", this::canOpen);
    String columns = shape.definition(kind -> kind.sql.replace("jsonb", "json"));
    try (Connection connection = DriverManager.getConnection(urlIn(folder));
        Statement statement = connection.createStatement()) {
      for (String table : shape.tables()) {
        statement.execute("CREATE OR REPLACE TABLE " + table + " (" + columns + ")");
      }
    } catch (SQLException e) {
      throw new StackException("Could not create the tables", e);
    }
    return new Consumed(
        kafka, connector, (long) rowsPerTopic * shape.topics(), this::checkCopy, Map.of());
  }

  private boolean canOpen() {
    try (Connection connection = DriverManager.getConnection(urlIn(folder))) {
      return !connection.isClosed();
    } catch (SQLException locked) {
      return false;
    }
  }

  private List<String> checkCopy() {
    try (TempFolder copy = TempFolder.create("duckdb")) {
      for (String file : FILES) {
        if (Files.exists(folder.resolve(file))) {
          Files.copy(folder.resolve(file), copy.resolve(file));
        }
      }
      try (Connection connection = DriverManager.getConnection(urlIn(copy))) {
        ShapeCheck.ofTables(connection, shape, rowsPerTopic);
      }
    } catch (IOException | SQLException e) {
      throw new StackException("Could not read a copy of the database", e);
    }
    return List.of();
  }

  private static String urlIn(TempFolder folder) {
    return "jdbc:duckdb:" + folder.resolve(FILES.get(0));
  }
}
