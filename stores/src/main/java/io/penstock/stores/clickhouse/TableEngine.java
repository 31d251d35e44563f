package io.penstock.stores.clickhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.stores.clickhouse.type.TypeSpelling;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a table's engine says of its columns, which are given by index.
 *
 * @param sortingKey empty unless it consists of bare columns
 * @param arguments the columns that the engine names, such as the version and the mark of deletion
 */
public record TableEngine(String name, List<Integer> sortingKey, List<Integer> arguments) {
  /** Reads a row of {@code system.tables}. */
  public static TableEngine of(JsonNode table, List<String> columns) {
    String name = table.path("engine").asText();
    String full = table.path("engine_full").asText();
    List<Integer> key = indexes(keyExpressions(table.path("sorting_key").asText()), columns);
    List<Integer> arguments =
        full.startsWith(name + "(")
            ? indexes(TypeSpelling.of(full).arguments(), columns)
            : List.of();
    return new TableEngine(
        name,
        key.contains(-1) ? List.of() : key,
        arguments.stream().filter(index -> index >= 0).toList());
  }

  public boolean replacesRows() {
    return name.endsWith("ReplacingMergeTree");
  }

  /** The server keeps parentheses around a key if they were written. */
  private static List<String> keyExpressions(String key) {
    List<String> inner = TypeSpelling.of(key).arguments();
    return key.equals("(" + String.join(", ", inner) + ")")
        ? inner
        : TypeSpelling.of("(" + key + ")").arguments();
  }

  private static List<Integer> indexes(List<String> expressions, List<String> columns) {
    return expressions.stream()
        .map(argument -> indexOf(argument.replaceFirst(" DESC$", ""), columns))
        .toList();
  }

  private static int indexOf(String spelled, List<String> columns) {
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                spelled.equals(columns.get(i))
                    || spelled.equals(ClickHouseSql.quote(columns.get(i))))
        .findFirst()
        .orElse(-1);
  }
}
