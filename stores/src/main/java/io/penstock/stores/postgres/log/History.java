package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogPosition;
import io.penstock.stores.sql.SqlConnection;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Which cluster a server belongs to, and on which of its timelines it is. A promotion or a recovery
 * to a point in time starts a new timeline, which uses the addresses after that point again.
 *
 * @param flushed the end of the server's log
 */
record History(String system, long timeline, long flushed) {
  static History of(SqlConnection replication) {
    return replication
        .query(
            "IDENTIFY_SYSTEM",
            row ->
                new History(
                    row.getString("systemid"),
                    row.getLong("timeline"),
                    address(row.getString("xlogpos"))))
        .get(0);
  }

  static long address(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  /** Why this server's log does not continue from a position of that history, or null. */
  @Nullable String gapSince(String earlier, LogPosition position, SqlConnection replication) {
    if (!earlier.startsWith(system + "/")) {
      return "the server is not the one whose log was exported, nor a standby of it";
    }
    long shared =
        earlier.equals(toString())
            ? flushed
            : endOf(earlier.substring(system.length() + 1), replication);
    if (position.commit() + (position.isInTransaction() ? 1 : 0) <= shared) {
      return null;
    }
    return "the export had reached %s, but after a failover or a restore the server has that log only up to %s, so the topics may hold changes that the tables do not"
        .formatted(Slots.spell(position.commit()), Slots.spell(shared));
  }

  /** The stored form. */
  @Override
  public String toString() {
    return system + "/" + timeline;
  }

  /** Where this timeline left that one; 0 if it does not descend from it. */
  private long endOf(String ancestor, SqlConnection replication) {
    if (timeline == 1) {
      return 0;
    }
    return replication
        .query("TIMELINE_HISTORY " + timeline, row -> row.getString("content"))
        .get(0)
        .lines()
        .map(line -> line.strip().split("\\s+", 3))
        .filter(fields -> fields[0].equals(ancestor))
        .mapToLong(fields -> address(fields[1]))
        .findAny()
        .orElse(0);
  }
}
