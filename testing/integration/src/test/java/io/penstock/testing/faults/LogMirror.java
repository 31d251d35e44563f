package io.penstock.testing.faults;

import io.penstock.testing.postgres.PostgresFixture;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Applies the events of a {@link LogSource} to a second database, which must end equal. */
final class LogMirror implements Subject {
  /**
   * After this long without writes, the tables are left to the audit, which says how they differ.
   */
  private static final Duration SETTLING = Duration.ofSeconds(90);

  private final LogSource source;
  private final Destination destination;
  private final PostgresFixture mirror;
  private final Rig rig;

  LogMirror(LogSource source, Destination destination, Rig rig) {
    this.source = source;
    this.destination = destination;
    this.rig = rig;
    mirror = (PostgresFixture) destination.store();
  }

  @Override
  public String name() {
    return source.name() + "_mirror";
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(rig.connectorSettings());
    settings.putAll(
        Map.of(
            "connector.class", "io.penstock.connector.PenstockSinkConnector",
            "topics.regex", source.name() + "\\.public\\..*",
            "consumer.override.isolation.level", "read_committed",
            "consumer.override.metadata.max.age.ms", "1000",
            "commit.interval.ms", "300",
            "retry.backoff.ms", "400"));
    settings.putAll(
        Map.of(
            "cdc.format", "debezium",
            "table.name.format", "${source.table}",
            "auto.create", "true",
            "auto.evolve", "true",
            "truncate.enabled", "true",
            "kafka.admin.bootstrap.servers", rig.kafka.bootstrapServers()));
    settings.putAll(destination.allSettings());
    return settings;
  }

  @Override
  public List<Subject> upstream() {
    return List.of(source);
  }

  @Override
  public Optional<Link> link() {
    return destination.link();
  }

  @Override
  public boolean needsOneWorker() {
    return false;
  }

  /** While the source is being written to, only its ledger can be compared. */
  @Override
  public BooleanSupplier caughtUp() {
    long due = lastInLedger(source.store);
    Instant givesUpAt = Instant.now().plus(SETTLING);
    return () ->
        lastInLedger(mirror) >= due
            && (lastInLedger(source.store) > due
                || Instant.now().isAfter(givesUpAt)
                || differences().isEmpty());
  }

  @Override
  public Audit audit() {
    return new Audit(mirror.rows("ledger", "id").size(), 0, differences());
  }

  @Override
  public void close() {
    destination.cleanUp().run();
  }

  /** The mirror keeps the columns that the source drops. */
  private List<String> differences() {
    List<String> differences = new ArrayList<>();
    for (String table : source.tables()) {
      List<String> columns = source.store.columns(table);
      if (!mirror.tables().contains(table) || !mirror.columns(table).containsAll(columns)) {
        differences.add(table + " is missing, or lacks some of " + columns);
        continue;
      }
      String rows =
          "SELECT id || ' ' || md5(ROW(%s)::text) FROM %s ORDER BY 1"
              .formatted(String.join(", ", columns), table);
      List<String> expected = source.store.values(rows);
      List<String> actual = mirror.values(rows);
      if (!expected.equals(actual)) {
        differences.add(
            "%s lacks %s, and has %s"
                .formatted(table, firstNotIn(expected, actual), firstNotIn(actual, expected)));
      }
    }
    return differences;
  }

  private static List<String> firstNotIn(List<String> rows, List<String> others) {
    Set<String> known = new HashSet<>(others);
    return rows.stream().filter(row -> !known.contains(row)).limit(5).toList();
  }

  /** It begins with a new connection, since the server may have restarted. */
  private static long lastInLedger(PostgresFixture database) {
    database.disconnect();
    return database.tables().contains("ledger")
        ? Long.parseLong(database.values("SELECT coalesce(max(id), 0) FROM ledger").get(0))
        : 0;
  }
}
