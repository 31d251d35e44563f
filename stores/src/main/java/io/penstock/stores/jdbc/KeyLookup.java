package io.penstock.stores.jdbc;

import static java.util.stream.Collectors.joining;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Change;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.sql.RowSql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Asks how many stored rows have each of some keys. So the database does the comparing, and nothing
 * depends on a unique index or on a driver's counts of changed rows.
 */
final class KeyLookup {
  private static final int MOST_KEYS = 256;

  private final Statements statements;
  private final JdbcType[] types;
  private final RowSql.Template matches;
  private final String from;
  private final Map<Integer, String> queries = new HashMap<>();

  /** The {@code lock} is a clause that locks the rows that are found, or is empty. */
  KeyLookup(JdbcTable table, Change change, Statements statements, String lock) {
    this.statements = statements;
    this.types = table.typesOf(change);
    this.matches = RowSql.Template.of(table.sql(change).matches());
    String stored = " FROM " + table.quotedName() + " WHERE " + matches.withParameters();
    // A branch of a union cannot lock rows itself.
    this.from = lock.isEmpty() ? stored : " FROM (SELECT 1" + stored + lock + ") locked";
  }

  int capacity() {
    return Integer.highestOneBit(
        Math.min(MOST_KEYS, Statements.MAX_PARAMETERS / Math.max(1, matches.values().size())));
  }

  /** The count for each row's key. */
  int[] count(List<Value[]> rows) throws SQLException {
    int[] counts = new int[rows.size()];
    for (int from = 0; from < counts.length; from += capacity()) {
      count(rows.subList(from, Math.min(from + capacity(), counts.length)), counts, from);
    }
    return counts;
  }

  /** The last key is repeated up to a power of two, to keep statements few. */
  private void count(List<Value[]> rows, int[] counts, int first) throws SQLException {
    int size = Integer.highestOneBit(2 * rows.size() - 1);
    PreparedStatement query = statements.open(queries.computeIfAbsent(size, this::query));
    int index = 0;
    for (int row = 0; row < size; row++) {
      for (int position : matches.values()) {
        statements.bind(
            query, ++index, types[position], rows.get(Math.min(row, rows.size() - 1))[position]);
      }
    }
    try (ResultSet found = query.executeQuery()) {
      while (found.next()) {
        int row = found.getInt(1);
        if (row < rows.size()) {
          counts[first + row]++;
        }
      }
    }
    statements.ran(query);
  }

  private String query(int size) {
    return IntStream.range(0, size)
        .mapToObj(row -> "SELECT " + row + from)
        .collect(joining(" UNION ALL "));
  }
}
