package io.penstock.stores.sql;

import io.penstock.spi.store.Change;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The SQL that compares a stored row with the key of a change. */
public record KeyConditions(
    Change change, IntFunction<String> stored, IntFunction<String> incoming) {
  /** A condition on one column, or null if the column needs none. */
  public interface Comparison {
    Comparison EQUALS = (column, stored, incoming) -> stored + " = " + incoming;

    @Nullable String of(int column, String stored, String incoming);
  }

  public String matching(Comparison equality) {
    return change.key().stream()
        .map(
            column ->
                change.nullKey().contains(column)
                    ? stored.apply(column) + " IS NULL"
                    : compare(equality, column))
        .collect(Collectors.joining(" AND "));
  }

  /**
   * An ORDER BY that puts identical rows before those that are only equal, as 1.00 is to 1.0, or
   * "a" to "A" under some collations. It is empty if no column can differ in that way.
   */
  public String identicalFirst(Comparison identity) {
    String identical =
        change.key().stream()
            .filter(column -> !change.nullKey().contains(column))
            .map(column -> compare(identity, column))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" AND "));
    return identical.isEmpty() ? "" : " ORDER BY (" + identical + ") DESC";
  }

  private @Nullable String compare(Comparison comparison, int column) {
    return comparison.of(column, stored.apply(column), incoming.apply(column));
  }
}
