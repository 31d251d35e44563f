package io.penstock.stores.jdbc;

import io.penstock.spi.store.TableName;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the column that a database's message is about, as JDBC has no field for it. It only words a
 * rejection.
 */
final class BadRowLocator {
  private static final String CONSTRAINTS =
      "SELECT constraint_name, column_name FROM information_schema.constraint_column_usage WHERE table_schema = ? AND table_name = ?";

  private final JdbcSession session;

  /** The query is slow, and a search for bad rows meets many refusals. */
  private final Map<TableName, List<List<String>>> constraints = new HashMap<>();

  /** For one transaction. */
  BadRowLocator(JdbcSession session) {
    this.session = session;
  }

  @Nullable String columnIn(String message, JdbcTable table) {
    String line = message.lines().findFirst().orElse("");
    Set<String> badRows = new LinkedHashSet<>();
    for (Description.Attribute column : table.description().attributes()) {
      if (follows("(?i:column) \"?|constraint failed: (?:.*\\W)?", column.name(), line)
          || follows("type |enum ", column.type().name(), line)) {
        badRows.add(column.name());
      }
    }
    if (badRows.isEmpty() && session.dialect().has(Trait.FULL_FEATURED)) {
      constraints.computeIfAbsent(table.description().name(), this::constraintsOf).stream()
          .filter(usage -> follows("\"", usage.get(0), line))
          .forEach(usage -> badRows.add(usage.get(1)));
    }
    return badRows.isEmpty() ? null : String.join("\", \"", badRows);
  }

  private List<List<String>> constraintsOf(TableName name) {
    return session
        .connection()
        .query(
            CONSTRAINTS,
            row -> List.of(row.getString(1), row.getString(2)),
            name.schema(),
            name.name());
  }

  private static boolean follows(String lead, String word, String line) {
    return !word.isEmpty()
        && Pattern.compile("(?:" + lead + ")" + Pattern.quote(word) + "(?![\\w.])")
            .matcher(line)
            .find();
  }
}
