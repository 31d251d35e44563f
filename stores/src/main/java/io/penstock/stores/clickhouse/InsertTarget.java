package io.penstock.stores.clickhouse;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;

/**
 * A table that an insert reaches, directly or through materialized views.
 *
 * @param name with its database
 * @param definition its CREATE statement
 * @param window how many of its latest inserted parts it recognises again
 * @param windowSeconds for how long it does
 * @param partsInserted a count that every inserted part raises, whoever wrote it
 * @param syncsInserts whether it writes new parts through to the disk before it answers
 */
public record InsertTarget(
    TableName name,
    String engine,
    String definition,
    long window,
    long windowSeconds,
    long partsInserted,
    boolean syncsInserts) {
  static final String PLAIN_WINDOW = "non_replicated_deduplication_window";
  static final String REPLICATED_WINDOW = "replicated_deduplication_window";
  static final int ADVISED_WINDOW = 10_000;

  /** A stale writer's last insert can come late, and must still be recognised. */
  private static final int LEAST_WINDOW = 100;

  public static boolean isReplicated(String engine) {
    return engine.startsWith("Replicated") || engine.startsWith("Shared");
  }

  /** Only the open-source replicas acknowledge an insert that just one of them has. */
  public static boolean needsQuorum(String engine) {
    return engine.startsWith("Replicated");
  }

  public boolean storesRows() {
    return !engine.equals("Null");
  }

  /** Whether acknowledged rows may be only in the page cache. Cloud's are in object storage. */
  public boolean needsSync() {
    return engine.endsWith("MergeTree") && !engine.startsWith("Shared") && !syncsInserts;
  }

  boolean hasConstraints() {
    return definition.contains("CONSTRAINT ");
  }

  /** Refuses a table that would store a repeated insert again. */
  void requireDeduplication(TableName loaded) {
    String subject =
        "Table "
            + name
            + (name.name().equals(loaded.name())
                ? ""
                : ", which a materialized view feeds from " + loaded + ",");
    String otherwise = ", or set delivery.guarantee=at_least_once.";
    if (engine.equals("Distributed")) {
      throw new FatalException(
          subject
              + " is Distributed, so its shards' deduplication cannot be checked. Load the local table, with a connector for each shard"
              + otherwise);
    }
    if (storesRows() && !engine.endsWith("MergeTree")) {
      throw new FatalException(
          subject
              + " has the engine "
              + engine
              + ", which cannot recognise a repeated insert. Use a table of the MergeTree family"
              + otherwise);
    }
    if (storesRows() && window < LEAST_WINDOW) {
      throw new FatalException(
          "%s needs a deduplication window of at least %d, and has %d. Run ALTER TABLE %s MODIFY SETTING %s = %d%s"
              .formatted(
                  subject,
                  LEAST_WINDOW,
                  window,
                  ClickHouseSql.quote(name),
                  isReplicated(engine) ? REPLICATED_WINDOW : PLAIN_WINDOW,
                  ADVISED_WINDOW,
                  otherwise));
    }
  }
}
