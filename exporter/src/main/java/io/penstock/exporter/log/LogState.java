package io.penstock.exporter.log;

import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.StoredJson;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.store.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a log export stores with its records. It is immutable.
 *
 * @param history that of the server, in which the position lies
 * @param tables by name, those of which anything has been exported
 * @param snapshots by name, those of the tables whose snapshot is unfinished
 * @param horizon the log's, from before all tables were last seen to have their versions
 * @param removed by table, the partitions whose rows have gone from it but not from its topic
 */
public record LogState(
    String history,
    LogPosition position,
    Map<String, Table> tables,
    Map<String, Progress> snapshots,
    long horizon,
    Map<String, List<Long>> removed) {
  public static final LogState NONE =
      new LogState("", LogPosition.before(0), Map.of(), Map.of(), 0, Map.of());

  private static final String VERSION = "version";
  private static final String HISTORY = "history";
  private static final String COMMIT = "commit";
  private static final String CHANGES = "changes";
  private static final String RECORDS = "records";
  private static final String HORIZON = "horizon";
  private static final String TABLES = "tables";

  /** A table, with the values of the {@link LogTable} that its topic is in step with. */
  public record Table(long id, String capture, String version, List<String> key) {
    /** One that is no longer followed. Should it come back, its topic is out of date. */
    static final Table LEFT = new Table(0, "", "", List.of());

    static Table of(LogTable table) {
      return new Table(table.id(), table.capture(), table.version(), table.key());
    }

    boolean followed() {
      return id != 0;
    }

    /** Whether the log has had every change of that table since. */
    boolean continuesIn(LogTable table) {
      return id == table.id() && capture.equals(table.capture());
    }
  }

  /** How far the ranges of a snapshot have come. */
  public record Progress(SplitPlan plan, Map<Integer, RangePosition> positions) {
    RangePosition position(int range) {
      return positions.getOrDefault(range, RangePosition.START);
    }
  }

  private record StoredTables(
      Map<String, Table> all, Map<String, Progress> snapshots, Map<String, List<Long>> removed) {}

  /**
   * Reads what {@link #toMap} made.
   *
   * @throws IllegalArgumentException if it is of another version, or no such state at all
   */
  public static LogState fromMap(Map<?, ?> stored) {
    StoredJson.requireVersion(stored.get(VERSION));
    StoredTables tables =
        StoredJson.read(StoredJson.field(stored, TABLES, String.class), StoredTables.class);
    return new LogState(
        StoredJson.field(stored, HISTORY, String.class),
        new LogPosition(
            StoredJson.field(stored, COMMIT, Number.class).longValue(),
            StoredJson.field(stored, CHANGES, Number.class).longValue(),
            StoredJson.field(stored, RECORDS, Number.class).intValue()),
        tables.all(),
        tables.snapshots(),
        StoredJson.field(stored, HORIZON, Number.class).longValue(),
        tables.removed());
  }

  /** Its values are text and numbers only, as Connect demands of an offset. */
  public Map<String, Object> toMap() {
    Map<String, Object> stored = new LinkedHashMap<>();
    stored.put(VERSION, RangePosition.VERSION);
    stored.put(HISTORY, history);
    stored.put(COMMIT, position.commit());
    stored.put(CHANGES, position.changes());
    stored.put(RECORDS, position.records());
    stored.put(HORIZON, horizon);
    stored.put(TABLES, StoredJson.write(new StoredTables(tables, snapshots, removed)));
    return stored;
  }

  public boolean follows(TableName table) {
    return tables.getOrDefault(table.toString(), Table.LEFT).followed();
  }

  /** Whether anything has been exported. Until then, the position means nothing. */
  public boolean hasBegun() {
    return !tables.isEmpty();
  }

  Table table(LogTable table) {
    return tables.getOrDefault(table.name().toString(), Table.LEFT);
  }

  /** Whether the topic of this table is up to date as far as the position. */
  boolean continuesIn(LogTable table) {
    return table(table).continuesIn(table);
  }

  LogState at(LogPosition next) {
    return new LogState(history, next, tables, snapshots, horizon, removed);
  }

  LogState in(String nextHistory) {
    return new LogState(nextHistory, position, tables, snapshots, horizon, removed);
  }

  LogState seenAt(long nextHorizon) {
    return new LogState(history, position, tables, snapshots, nextHorizon, removed);
  }

  List<Long> removedFrom(LogTable table) {
    return removed.getOrDefault(table.name().toString(), List.of());
  }

  LogState withRemoved(String table, List<Long> partitions) {
    return new LogState(
        history,
        position,
        tables,
        snapshots,
        horizon,
        with(removed, table, partitions.isEmpty() ? null : partitions));
  }

  /** With one more removed partition, if a table with this id is followed. */
  LogState afterRemoval(long table, long partition) {
    LogState state = this;
    for (Map.Entry<String, Table> entry : tables.entrySet()) {
      if (entry.getValue().id() == table) {
        Stream<Long> known = removed.getOrDefault(entry.getKey(), List.of()).stream();
        state =
            state.withRemoved(
                entry.getKey(), Stream.concat(known, Stream.of(partition)).distinct().toList());
      }
    }
    return state;
  }

  LogState leaving(String table) {
    return withRemoved(table, List.of()).withTable(table, Table.LEFT, null);
  }

  /** As if nothing of the table had been exported. */
  LogState without(String table) {
    return withRemoved(table, List.of()).withTable(table, null, null);
  }

  LogState inStepWith(LogTable table) {
    String name = table.name().toString();
    Table now = Table.of(table);
    return now.equals(table(table)) ? this : withTable(name, now, snapshots.get(name));
  }

  /** With all rows of the table still to be read. */
  LogState readingAgain(LogTable table, SplitPlan plan) {
    return withTable(table.name().toString(), Table.of(table), new Progress(plan, Map.of()));
  }

  /** Once a range of the table's snapshot has come this far. */
  LogState after(LogTable table, KeyRange range, RangePosition reached) {
    String name = table.name().toString();
    Progress before = snapshots.getOrDefault(name, new Progress(range.plan(), Map.of()));
    Progress now = new Progress(range.plan(), with(before.positions(), range.number(), reached));
    boolean finished =
        IntStream.range(0, range.plan().ranges()).allMatch(each -> now.position(each).done());
    return new LogState(
        history,
        position,
        inStepWith(table).tables,
        with(snapshots, name, finished ? null : now),
        horizon,
        removed);
  }

  private LogState withTable(String name, @Nullable Table table, @Nullable Progress snapshot) {
    return new LogState(
        history,
        position,
        with(tables, name, table),
        with(snapshots, name, snapshot),
        horizon,
        removed);
  }

  private static <K, V> Map<K, V> with(Map<K, V> map, K key, @Nullable V value) {
    Map<K, V> copy = new TreeMap<>(map);
    copy.compute(key, (unusedKey, unusedValue) -> value);
    return copy;
  }
}
