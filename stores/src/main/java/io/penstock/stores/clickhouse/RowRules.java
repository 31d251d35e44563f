package io.penstock.stores.clickhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.stores.clickhouse.type.TypeSpelling;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The expressions by which a table refuses or drops rows.
 *
 * @param checks those of its CHECK constraints
 * @param expiries those of its TTLs that remove rows
 * @param checksVary whether a row that passed once may fail the next time
 */
public record RowRules(List<String> checks, List<String> expiries, boolean checksVary) {
  private static final Pattern CHECK = Pattern.compile("CONSTRAINT .+? CHECK (.*)");
  private static final Pattern TTL = Pattern.compile(" TTL (.*?)(?: SETTINGS |$)");
  private static final Pattern KEEPS_ROWS = Pattern.compile(" (TO DISK|TO VOLUME|RECOMPRESS) ");

  /** Reads a row of {@code system.tables}, given each column's default. */
  static RowRules of(JsonNode table, Map<String, String> defaults) {
    String definition = table.path("create_table_query").asText();
    int elements = definition.indexOf(" (`");
    List<String> checks =
        elements < 0 || !definition.contains("CONSTRAINT ")
            ? List.of()
            : TypeSpelling.of(definition.substring(elements + 1)).arguments().stream()
                .map(CHECK::matcher)
                .filter(Matcher::matches)
                .map(check -> check.group(1))
                .toList();
    Matcher ttl = TTL.matcher(table.path("engine_full").asText());
    List<String> expiries =
        ttl.find()
            ? TypeSpelling.of("(" + ttl.group(1) + ")").arguments().stream()
                .filter(rule -> !KEEPS_ROWS.matcher(rule).find())
                .toList()
            : List.of();
    String checked = String.join(", ", checks);
    boolean checksVary =
        Expressions.isVolatile(checked)
            || Expressions.columnsOf(checked, defaults).stream()
                .anyMatch(column -> Expressions.isVolatile(defaults.getOrDefault(column, "")));
    return new RowRules(checks, expiries, checksVary);
  }

  /** The rules that do not skip rows with this mark of deletion. */
  List<String> judgingDeletes(String mark) {
    String name = "`?" + Pattern.quote(mark) + "`?";
    Pattern passes = Pattern.compile("(%1$s|%1$s = 1|\\(%1$s = 1\\)) OR .*".formatted(name));
    Pattern spares = Pattern.compile(".* WHERE (%1$s = 0|NOT %1$s)".formatted(name));
    return Stream.concat(
            checks.stream().filter(rule -> !passes.matcher(rule).matches()),
            expiries.stream().filter(rule -> !spares.matcher(rule).matches()))
        .toList();
  }
}
