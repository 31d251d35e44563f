package io.penstock.benchmarks.shape;

import io.penstock.cli.demo.cluster.StackException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Compares one table's rows, read back as text, with those of a shape. */
final class ShapeCheck {
  private final Shape shape;
  private final ShapeRows rows;
  private final int rowsSent;
  private final BitSet seen = new BitSet();

  ShapeCheck(Shape shape, int rowsSent) {
    this.shape = shape;
    this.rows = new ShapeRows(shape);
    this.rowsSent = rowsSent;
  }

  /** The rows that all of the shape's tables should come to hold. */
  static long goodRows(Shape shape, int rowsPerTopic) {
    return shape.topics()
        * LongStream.range(0, rowsPerTopic).filter(row -> !shape.isFlawed(row)).count();
  }

  /** Checks all of the shape's tables. */
  static void ofTables(Connection connection, Shape shape, int rowsPerTopic) throws SQLException {
    for (String table : shape.tables()) {
      ShapeCheck check = new ShapeCheck(shape, rowsPerTopic);
      try (Statement statement = connection.createStatement();
          ResultSet row = statement.executeQuery("SELECT * FROM " + table)) {
        while (row.next()) {
          List<@Nullable String> texts = new ArrayList<>();
          for (int column = 1; column <= shape.columns().size(); column++) {
            // MariaDB's driver drops the leading zeros of a fraction from a time's text.
            boolean isTime = shape.columns().get(column - 1) == Shape.Kind.TIME;
            texts.add(
                isTime
                    ? Objects.toString(row.getObject(column, LocalDateTime.class), null)
                    : row.getString(column));
          }
          check.add(texts);
        }
      }
      check.finish();
    }
  }

  void add(List<@Nullable String> texts) {
    List<@Nullable Object> found = new ArrayList<>();
    for (int column = 0; column < texts.size(); column++) {
      String text = texts.get(column);
      found.add(text == null ? null : parse(shape.columns().get(column), text));
    }
    int row = Integer.parseInt(Objects.requireNonNull(texts.get(0)));
    if (seen.get(row) || shape.isFlawed(row) || !found.equals(rows.values(row))) {
      throw new StackException("Row " + row + " is repeated or wrong: " + found);
    }
    seen.set(row);
  }

  void finish() {
    if ((long) seen.cardinality() * shape.topics() != goodRows(shape, rowsSent)) {
      throw new StackException("A table has only " + seen.cardinality() + " of its rows");
    }
  }

  private static Object parse(Shape.Kind kind, String text) {
    return switch (kind) {
      case LONG -> (Object) Long.valueOf(text);
      case INT -> (Object) Integer.valueOf(text);
      case DOUBLE -> (Object) Double.valueOf(text);
      case TIME -> LocalDateTime.parse(text.replace(' ', 'T')).toInstant(ZoneOffset.UTC);
      case WORDS, PAGES, DOCUMENT -> text;
    };
  }
}
