package io.penstock.exporter.record;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;

/** Roughly the memory that a row takes as Java objects. */
public final class RowWeight {
  private static final int OBJECT_BYTES = 40;

  private RowWeight() {}

  public static int of(Row row, int columns) {
    long weight = 0;
    for (int i = 0; i < columns; i++) {
      weight += weigh(row.value(i));
    }
    return (int) Math.min(weight, 1 << 30);
  }

  private static long weigh(Value value) {
    long weight = OBJECT_BYTES;
    switch (value.kind()) {
      case TEXT, BYTES, JSON, NUMBER -> weight += value.length();
      case LIST, MAP -> {
        for (int i = 0; i < value.size(); i++) {
          weight += weigh(value.child(i));
        }
      }
      default -> {}
    }
    return weight;
  }
}
