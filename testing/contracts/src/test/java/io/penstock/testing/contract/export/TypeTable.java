package io.penstock.testing.contract.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.SqlFixture;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table with a column for each of a store's own types, filled by the store's own parser. */
public final class TypeTable {
  private final List<List<String>> columns;

  /** A line for each column: its type and then its values in SQL, with a bar between. */
  public TypeTable(String lines) {
    columns = lines.lines().map(line -> List.of(line.split(" \\| "))).toList();
  }

  /** Copies it through the format, and compares the store's own spelling of each value. */
  public void assertComesBack(SqlFixture store, String format, boolean asText) {
    String definitions = eachColumn(i -> "c" + i + " " + columns.get(i).get(0));
    store.execute(
        "CREATE TABLE t (id int PRIMARY KEY, " + definitions + ")",
        "CREATE TABLE again (id int, " + definitions + ")");
    // The last row is all nulls.
    int rows = columns.stream().mapToInt(List::size).max().orElseThrow();
    for (int id = 1; id <= rows; id++) {
      int row = id;
      store.execute(
          "INSERT INTO t VALUES (%d, %s)"
              .formatted(
                  row,
                  eachColumn(i -> row < columns.get(i).size() ? columns.get(i).get(row) : "NULL")));
    }

    Transfer.copy(format, asText ? eachColumn(i -> "c" + i) : "", store, "t", store, "again");

    for (int i = 0; i < columns.size(); i++) {
      String spelled = "SELECT c" + i + "::text FROM %s ORDER BY id";
      assertThat(store.values(spelled.formatted("again")))
          .as(columns.get(i).get(0))
          .hasSize(rows)
          .isEqualTo(store.values(spelled.formatted("t")));
    }
  }

  private String eachColumn(IntFunction<String> part) {
    return IntStream.range(0, columns.size()).mapToObj(part).collect(Collectors.joining(", "));
  }
}
