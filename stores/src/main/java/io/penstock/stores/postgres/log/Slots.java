package io.penstock.stores.postgres.log;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.Slot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** The logical replication slots of a database. */
final class Slots {
  private static final int FIRST_WITH_FAILOVER = 17;
  private static final Duration RELEASE_WAIT = Duration.ofSeconds(3);
  private static final Duration PAUSE = Duration.ofMillis(20);

  /** A column that older releases lack is read through JSON. */
  private static final String QUERY =
      """
      SELECT slot_name, active,
             wal_status = 'lost' OR pg_catalog.to_jsonb(s) ->> 'conflicting' = 'true'
               OR pg_catalog.to_jsonb(s) ->> 'invalidation_reason' IS NOT NULL,
             confirmed_flush_lsn - '0/0', greatest(0, present - confirmed_flush_lsn),
             greatest(0, present - restart_lsn)
      FROM pg_catalog.pg_replication_slots s,
           (SELECT CASE WHEN pg_catalog.pg_is_in_recovery() THEN pg_catalog.pg_last_wal_replay_lsn()
                        ELSE pg_catalog.pg_current_wal_lsn() END) AS log(present)
      WHERE database = pg_catalog.current_database() AND plugin = 'pgoutput' AND NOT temporary
      ORDER BY slot_name
      """;

  private final Server server;

  Slots(Server server) {
    this.server = server;
  }

  static String spell(long address) {
    return LogSequenceNumber.valueOf(address).asString();
  }

  List<Slot> all() {
    return server
        .catalog()
        .query(
            QUERY,
            row ->
                new Slot(
                    row.getString(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6)));
  }

  Optional<Slot> find(String name) {
    return all().stream().filter(slot -> slot.name().equals(name)).findAny();
  }

  /** The server takes a moment to notice that a reader has gone. */
  void awaitIdle(String name) {
    long deadline = System.nanoTime() + RELEASE_WAIT.toNanos();
    while (find(name).filter(Slot::inUse).isPresent()) {
      if (System.nanoTime() - deadline > 0) {
        throw new OutageException(
            "Slot %s is in use. Stop its other reader, or give each export a slot of its own"
                .formatted(name));
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
  }

  /** Makes the slot, unless it is there and of use. It waits for open transactions to end. */
  void ensure(String name) {
    if (find(name).filter(slot -> !slot.lost()).isPresent()) {
      return;
    }
    var unusedDropped = drop(name);
    if (server.holds(
        "EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE slot_name = ?)", name)) {
      throw new FatalException(
          "Slot %s belongs to another database or plugin. Choose another name in log.slot."
              .formatted(name));
    }
    boolean failover = server.version() >= FIRST_WITH_FAILOVER && !server.isStandby();
    String creation =
        "pg_catalog.pg_create_logical_replication_slot(?, 'pgoutput'%s) IS NULL"
            .formatted(failover ? ", failover => true" : "");
    var unused = server.makeSlot(() -> server.holds(creation, name));
  }

  /** Tells whether there was one. */
  boolean drop(String name) {
    if (find(name).isEmpty()) {
      return false;
    }
    awaitIdle(name);
    var unused = server.holds("pg_catalog.pg_drop_replication_slot(?) IS NULL", name);
    return true;
  }

  /** Why the slot lacks changes that follow this position, or null if it has them all. */
  @Nullable String gapSince(String name, LogPosition position) {
    Slot slot = find(name).orElse(null);
    if (slot == null) {
      return "slot %s is gone: it was dropped, or a failover did not carry it over".formatted(name);
    }
    if (slot.lost()) {
      return "the server has invalidated slot %s, as it does when one passes max_slot_wal_keep_size"
          .formatted(name);
    }
    if (slot.confirmed() > position.commit()) {
      return "slot %s is at %s, beyond the stored position %s: it was made again, or another reader has used it"
          .formatted(name, spell(slot.confirmed()), spell(position.commit()));
    }
    return null;
  }
}
