package io.penstock.stores.clickhouse.delivery;

import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.OffsetRange;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.DeferredTransaction;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.SourcePacket;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.ClickHouseTable;
import io.penstock.stores.clickhouse.OffsetVersionedPacket;
import io.penstock.stores.clickhouse.RowPacket;
import io.penstock.stores.clickhouse.Tables;
import io.penstock.stores.clickhouse.VersionClock;
import io.penstock.stores.clickhouse.http.RequestBody;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Holds a span's packets until its ranges are sealed, and then goes from intent to insert to done.
 * A source with many rows has inserts of its own, which a successor repeats by reading it again;
 * the others make a {@link SharedInsert}.
 */
public final class InsertTransaction implements DeferredTransaction {
  private final StateLog stateLog;
  private final Tables tables;
  private final Inserter inserter;
  private final VersionClock clock;
  private final long poolBytes;
  private final Map<SourceId, List<OffsetVersionedPacket>> unshifted = new HashMap<>();
  private final Map<SourceId, Map<TableName, RequestBody>> held = new HashMap<>();
  private final Map<TableName, ClickHouseTable> encodedFor = new HashMap<>();

  private long frameBytes;

  public InsertTransaction(
      StateLog stateLog, Tables tables, Inserter inserter, VersionClock clock, long poolBytes) {
    this.stateLog = stateLog;
    this.tables = tables;
    this.inserter = inserter;
    this.clock = clock;
    this.poolBytes = poolBytes;
  }

  @Override
  public void send(Packet packet) {
    SourcePacket sourced = (SourcePacket) packet;
    if (sourced.packet() instanceof OffsetVersionedPacket rows) {
      unshifted.computeIfAbsent(sourced.source(), source -> new ArrayList<>()).add(rows);
    } else {
      hold(sourced.source(), (RowPacket) sourced.packet());
    }
  }

  private void hold(SourceId source, RowPacket rows) {
    frameBytes += rows.frame().limit();
    encodedFor.put(rows.table().name(), rows.table());
    held.computeIfAbsent(source, id -> new HashMap<>())
        .computeIfAbsent(rows.table().name(), table -> new RequestBody())
        .add(rows.frame(), rows.rawBytes());
  }

  @Override
  public void settle() {}

  @Override
  public void write(List<OffsetRange> ranges) {
    Map<SourceId, Long> versionShifts = shiftVersions(ranges);
    for (OffsetRange range : ranges) {
      held.getOrDefault(range.source(), new HashMap<>())
          .keySet()
          .removeIf(table -> stateLog.stateOf(range.source()).hasWritten(table, range));
    }
    held.values().removeIf(Map::isEmpty);
    List<OffsetRange> filled =
        ranges.stream().filter(range -> held.containsKey(range.source())).toList();
    if (filled.stream().anyMatch(this::isInDoubt)) {
      repeat(filled);
    } else if (!filled.isEmpty()) {
      insert(filled, versionShifts);
    }
    discard();
  }

  @Override
  public void discard() {
    unshifted.clear();
    held.clear();
    encodedFor.clear();
  }

  @Override
  public void commit(List<OffsetAdvance> advances) {
    if (!held.isEmpty() || !unshifted.isEmpty()) {
      throw new IllegalStateException("Packets were sent and never written");
    }
    Map<SourceId, SourceState> done = new HashMap<>();
    for (OffsetAdvance advance : advances) {
      Claim to = advance.to();
      done.put(
          to.source(),
          stateLog
              .stateOf(to.source())
              .advancedTo(Objects.requireNonNull(to.position()), to.tables()));
    }
    stateLog.append(done);
  }

  @Override
  public OptionalLong compressedBytes() {
    return OptionalLong.of(frameBytes);
  }

  /** A range in doubt gets its first versions again, since some of its rows may be stored. */
  private Map<SourceId, Long> shiftVersions(List<OffsetRange> ranges) {
    List<OffsetRange> versioned =
        ranges.stream().filter(range -> unshifted.containsKey(range.source())).toList();
    Map<SourceId, Long> shifts = clock.shiftsFor(versioned);
    for (OffsetRange range : versioned) {
      SourceId source = range.source();
      long shift =
          isInDoubt(range)
              ? Objects.requireNonNull(stateLog.stateOf(source).intent()).versionShift()
              : Objects.requireNonNull(shifts.get(source));
      Objects.requireNonNull(unshifted.get(source))
          .forEach(rows -> hold(source, rows.shiftedBy(shift)));
    }
    return shifts;
  }

  private boolean isInDoubt(OffsetRange range) {
    Intent open = stateLog.stateOf(range.source()).intent();
    return stateLog.isDurable() && open != null && range.from() < open.end().next();
  }

  /** Adopts an earlier writer's intent, with its tokens. */
  private void repeat(List<OffsetRange> ranges) {
    SourceId source = ranges.get(0).source();
    SourceState state = stateLog.stateOf(source);
    if (ranges.size() > 1
        || ranges.get(0).to().next() > Objects.requireNonNull(state.intent()).end().next()) {
      throw new IllegalStateException("More rows under a used token would be dropped: " + ranges);
    }
    stateLog.intend(Map.of(source, state), Map.of());
    inserter.repeat(poolOf(Set.of(source)).inserts(stateLog, this::tableOf));
  }

  private void insert(List<OffsetRange> ranges, Map<SourceId, Long> versionShifts) {
    Set<SourceId> pooled = stateLog.isDurable() ? sourcesToPool() : held.keySet();
    String id = stateLog.newIntentId();
    Map<SourceId, SourceState> intents = new HashMap<>();
    for (OffsetRange range : ranges) {
      Map<String, Intent.Mark> marks = new TreeMap<>();
      heldOf(range.source())
          .keySet()
          .forEach(table -> marks.put(table.toString(), Intent.Mark.of(tables.latest(table))));
      Intent intent =
          new Intent(
              id,
              range.to(),
              pooled.contains(range.source()) ? pooled.size() : 0,
              marks,
              versionShifts.getOrDefault(range.source(), 0L));
      intents.put(range.source(), stateLog.stateOf(range.source()).intending(intent, range.from()));
    }
    SharedInsert pool = poolOf(pooled);
    stateLog.intend(intents, pool.rows());
    List<Insert> inserts = new ArrayList<>(pool.inserts(stateLog, this::tableOf));
    held.keySet().stream()
        .filter(source -> !pooled.contains(source))
        .forEach(source -> inserts.addAll(poolOf(Set.of(source)).inserts(stateLog, this::tableOf)));
    inserter.run(inserts);
  }

  /** The sources with few rows that share a table with another such. */
  private Set<SourceId> sourcesToPool() {
    Map<TableName, List<SourceId>> small = new HashMap<>();
    held.forEach(
        (source, bodies) -> {
          if (bodies.values().stream().mapToLong(RequestBody::rawSize).sum() < poolBytes) {
            bodies
                .keySet()
                .forEach(
                    table -> small.computeIfAbsent(table, name -> new ArrayList<>()).add(source));
          }
        });
    return small.values().stream()
        .filter(sources -> sources.size() > 1)
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }

  private SharedInsert poolOf(Set<SourceId> sources) {
    return SharedInsert.of(
        sources.stream().collect(Collectors.toMap(source -> source, this::heldOf)),
        table -> tableOf(table).header());
  }

  private Map<TableName, RequestBody> heldOf(SourceId source) {
    return Objects.requireNonNull(held.get(source));
  }

  private ClickHouseTable tableOf(TableName name) {
    return Objects.requireNonNull(encodedFor.get(name));
  }
}
