package io.penstock.spi.metrics;

import io.penstock.spi.store.TableName;
import java.util.List;

/** Columns that a table's records have lost, and fields that they gained at the same time. */
public record Rename(TableName table, List<String> from, List<String> to) {
  Warning warning() {
    return new Warning(
        table,
        String.join(", ", from),
        "the records have no field for it, and a column is added for %s; if the source renamed it, move the values into one column, drop the other, and map the old field with column.<new>.source=value.<old>"
            .formatted(String.join(", ", to)));
  }

  @Override
  public String toString() {
    return "%s: %s -> %s".formatted(table, String.join(",", from), String.join(",", to));
  }
}
