package io.penstock.stores.sql;

import io.penstock.spi.type.DataType;
import java.util.UUID;

/** SQL for rows that no unique index singles out, for both stores that reach PostgreSQL. */
public final class PostgresRows {
  /** With a table's oid, this marks the advisory locks of writers. */
  private static final int WRITER_LOCK_SPACE = 0x50454E57;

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

  /**
   * A call that admits one transaction at a time to a table, given by an expression for its oid.
   */
  public static String excludeWriters(String oid) {
    return "pg_catalog.pg_advisory_xact_lock(%s, (%s)::int4)".formatted(WRITER_LOCK_SPACE, oid);
  }
}
