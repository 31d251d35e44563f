package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.store.MariaDbHost;
import io.penstock.cli.demo.cluster.StackException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** A shape's tables in MariaDB. */
public record MariaDbShapes(MariaDbHost host, Shape shape, int rowsPerTopic) implements ShapeStore {
  @Override
  public Map<String, String> settings() {
    return host.database().settings();
  }

  @Override
  public Map<String, String> peerSettings(String sinkClass) {
    return host.peerSettings();
  }

  @Override
  public Destination emptied(String connector) {
    return host.emptied(
        shape.tables(),
        shape.definition(MariaDbShapes::typeOf),
        ShapeCheck.goodRows(shape, rowsPerTopic),
        this::check);
  }

  private void check() {
    try (Connection connection = host.database().connect("")) {
      ShapeCheck.ofTables(connection, shape, rowsPerTopic);
    } catch (SQLException e) {
      throw new StackException("Could not read the tables", e);
    }
  }

  public static String typeOf(Shape.Kind kind) {
    return switch (kind) {
      case TIME -> "datetime(3)";
      case WORDS -> "varchar(40)";
      case DOCUMENT -> "json";
      default -> kind.sql;
    };
  }
}
