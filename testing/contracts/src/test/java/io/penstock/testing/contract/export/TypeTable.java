package io.penstock.testing.contract.export;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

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
    create(store);
    insert(store, 0);
    Transfer.copy(format, asText ? columnNames() : "", store, "t", store, "again");
    assertCopied(store);
  }

  /** Creates the table {@code t}, and {@code again} for its copy. */
  public void create(SqlFixture store) {
    String definitions = eachColumn(i -> "c" + i + " " + columns.get(i).get(0));
    for (String table : List.of("t", "again")) {
      store.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, " + definitions + ")");
    }
  }

  /** Inserts all values, in rows whose ids follow this one. The last row is all nulls. */
  public void insert(SqlFixture store, int lastId) {
    int rows = columns.stream().mapToInt(List::size).max().orElseThrow();
    for (int id = 1; id <= rows; id++) {
      int row = id;
      store.execute(
          "INSERT INTO t VALUES (%d, %s)"
              .formatted(
                  lastId + row,
                  eachColumn(i -> row < columns.get(i).size() ? columns.get(i).get(row) : "NULL")));
    }
  }

  public void assertCopied(SqlFixture store) {
    assertSoftly(
        softly -> {
          for (int i = 0; i < columns.size(); i++) {
            String spelled = "SELECT c" + i + "::text FROM %s ORDER BY id";
            softly
                .assertThat(store.values(spelled.formatted("again")))
                .as(columns.get(i).get(0))
                .isNotEmpty()
                .isEqualTo(store.values(spelled.formatted("t")));
          }
        });
  }

  /** Those of the values, with commas between. */
  public String columnNames() {
    return eachColumn(i -> "c" + i);
  }

  /** The type of one of those columns. */
  public String typeOf(String column) {
    return columns.get(Integer.parseInt(column.substring(1))).get(0);
  }

  private String eachColumn(IntFunction<String> part) {
    return IntStream.range(0, columns.size()).mapToObj(part).collect(Collectors.joining(", "));
  }
}
