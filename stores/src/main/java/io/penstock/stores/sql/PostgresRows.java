package io.penstock.stores.sql;

import io.penstock.core.type.DataType;
import java.util.UUID;

/** How both stores that reach PostgreSQL single out a row that has no key. */
public final class PostgresRows {
  private PostgresRows() {}

  /**
   * Deletes the first row that a condition on the alias {@code t} finds. An ORDER BY may follow the
   * condition.
   */
  public static String deleteOne(String table, String condition) {
    // A ctid is unique only within one partition.
    return "DELETE FROM %1$s WHERE (tableoid, ctid) = (SELECT t.tableoid, t.ctid FROM %1$s AS t WHERE %2$s LIMIT 1 FOR UPDATE)"
        .formatted(table, condition);
  }

  /** A comparison that every type has, and that tells all different values apart. */
  public static String sameText(String stored, String incoming) {
    return "(%s)::text COLLATE \"C\" = (%s)::text".formatted(stored, incoming);
  }

  /** Whether values of this type can be equal and yet differ. */
  public static boolean hasSpellings(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN, INT, UINT, BYTES, DATE, TIME, TIMESTAMP, INSTANT, UUID, ENUM -> false;
      case DECIMAL -> type.size() == DataType.UNBOUNDED;
      default -> true;
    };
  }
}
