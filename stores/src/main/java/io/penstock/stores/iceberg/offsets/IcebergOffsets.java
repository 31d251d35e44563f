package io.penstock.stores.iceberg.offsets;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.OffsetStore;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableCommit;
import io.penstock.stores.iceberg.commit.TableUpdate;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The positions of one {@code offsets.name}. No row is loaded twice, because a table takes a
 * source's rows only if its position for that source is still the one that the writer went on from.
 */
public final class IcebergOffsets implements OffsetStore {
  private final Warehouse warehouse;
  private final String name;
  private final StateTable stateTable;
  private final CommitQueue queue;
  private final Duration timeout;
  private final Runnable progress;

  public IcebergOffsets(
      Warehouse warehouse,
      StoreSettings settings,
      Runnable progress,
      Function<BaseTable, TableCommit> commits) {
    this.warehouse = warehouse;
    this.name = settings.offsetsName();
    this.stateTable = new StateTable(warehouse, settings.offsetsTable(), name, commits);
    this.queue = CommitQueue.of(List.of(warehouse.identity(), name));
    this.timeout = settings.timeout();
    this.progress = progress;
  }

  @Override
  public void check() {
    warehouse.running(stateTable::read);
  }

  @Override
  public List<Claim> claim(Collection<SourceId> sources) {
    List<Claim> claims = new ArrayList<>();
    if (!sources.isEmpty()) {
      edit(
          states -> {
            claims.clear();
            Readings readings = new Readings(warehouse, name);
            for (SourceId source : sources) {
              SourceState stored = states.getOrDefault(source, SourceState.NONE);
              SourceState claimed =
                  readings
                      .update(source, stored)
                      .withEpoch(readings.highestEpoch(source, stored) + 1);
              states.put(source, claimed);
              claims.add(claimed.asClaim(source));
            }
          });
    }
    return claims;
  }

  @Override
  public Map<SourceId, SourcePosition> positions() {
    Map<SourceId, SourcePosition> positions = new HashMap<>();
    Readings readings = new Readings(warehouse, name);
    warehouse.running(
        () ->
            stateTable
                .read()
                .forEach(
                    (source, stored) -> {
                      SourcePosition position = readings.update(source, stored).position();
                      if (position != null) {
                        positions.put(source, position);
                      }
                    }));
    return positions;
  }

  @Override
  public Set<String> names() {
    return warehouse.calling(stateTable::offsetsNames);
  }

  @Override
  public Set<TableName> loadedTables() {
    return warehouse.calling(stateTable::read).values().stream()
        .flatMap(state -> state.tables().keySet().stream())
        .map(TableName::parse)
        .collect(Collectors.toSet());
  }

  @Override
  public void move(Map<SourceId, OptionalLong> offsets) {
    String generation = Long.toUnsignedString(new SecureRandom().nextLong(), Character.MAX_RADIX);
    edit(
        states -> {
          for (SourceId source :
              List.copyOf(offsets.isEmpty() ? states.keySet() : offsets.keySet())) {
            long epoch = states.getOrDefault(source, SourceState.NONE).epoch() + 1;
            states.put(
                source,
                new SourceState(
                    epoch, generation, Claim.moved(source, epoch, offsets).position(), Map.of()));
          }
        });
  }

  /** A transaction's files, as they are needed for its commit. */
  public interface Batch {
    /** Finishes the files, and returns what they do to each table. */
    Map<TableIdentifier, TableUpdate> finish() throws IOException;

    /** Commits a change to a table, as {@link TableCommit#run} does. */
    void commit(TableIdentifier table, Consumer<BaseTable> change);

    /** Gives up a table's files, because another task's snapshot may name them. */
    void release(TableIdentifier table);
  }

  /**
   * Commits each table's update together with that table's positions.
   *
   * @param claims all that the transaction began with; each must still be as it was
   */
  public void commit(Collection<Claim> claims, List<OffsetAdvance> advances, Batch batch)
      throws IOException {
    Map<SourceId, SourceState> states = new HashMap<>();
    // Tasks that share snapshots must come to the tables in the same order.
    Map<TableIdentifier, TableUpdate> updates =
        new TreeMap<>(
            Comparator.comparing(TableIdentifier::toString).thenComparing(TableIdentifier::name));
    try (CommitQueue.Seat seat = queue.new Seat(timeout, progress)) {
      updates.putAll(batch.finish());
      Readings readings = new Readings(warehouse, name);
      Map<SourceId, SourceState> stored = stateTable.read();
      for (Claim claim :
          Stream.concat(claims.stream(), advances.stream().map(OffsetAdvance::from)).toList()) {
        states.put(
            claim.source(),
            requireHeld(claim, stored.getOrDefault(claim.source(), SourceState.NONE), readings));
      }
      listNewTables(advances, states, readings);
      for (Map.Entry<TableIdentifier, TableUpdate> update : updates.entrySet()) {
        TableIdentifier table = update.getKey();
        List<Contribution.Move> moves =
            advances.stream()
                .filter(advance -> feeds(advance, table))
                .map(
                    advance ->
                        new Contribution.Move(
                            readings.positionOf(table, advance.to().source()),
                            advance.to(),
                            stateOf(advance, states).generation()))
                .toList();
        commitTable(table, new Contribution(update.getValue(), moves), batch, seat);
      }
    }
    if (!advances.stream().allMatch(advance -> isToldByItsTable(advance, updates.keySet()))) {
      store(advances, advance -> advanced(stateOf(advance, states), advance, updates.keySet()));
    }
  }

  private static SourceState requireHeld(Claim claim, SourceState stored, Readings readings) {
    SourceState state = readings.update(claim.source(), stored);
    Claim now = state.asClaim(claim.source());
    if (now.epoch() == claim.epoch()
        && SourceState.nextOf(now.position()) < SourceState.nextOf(claim.position())) {
      throw new OutageException(
          "The store has lost the last commit of "
              + claim.source()
              + ", as after a rollback of its table");
    }
    claim.requireHeld(now);
    Map<TableName, Long> stillAhead = new HashMap<>(claim.ahead());
    stillAhead.values().removeIf(next -> next <= SourceState.nextOf(claim.position()));
    if (!stillAhead.equals(now.ahead())) {
      throw fenced(claim.source());
    }
    return state;
  }

  /** Whoever claims a source next must know where to look for its positions. */
  private void listNewTables(
      List<OffsetAdvance> advances, Map<SourceId, SourceState> states, Readings readings) {
    List<OffsetAdvance> growing = new ArrayList<>();
    for (OffsetAdvance advance : advances) {
      SourceState state = stateOf(advance, states);
      Map<String, SourceState.Fed> tables = new TreeMap<>(state.tables());
      advance
          .to()
          .tables()
          .forEach(
              table ->
                  tables.putIfAbsent(
                      table.toString(), new SourceState.Fed(state.position(), state.position())));
      if (tables.size() > state.tables().size()) {
        growing.add(advance);
        states.put(
            advance.to().source(),
            new SourceState(state.epoch(), state.generation(), state.position(), tables));
      }
    }
    if (growing.isEmpty()) {
      return;
    }
    store(growing, advance -> stateOf(advance, states));
    for (OffsetAdvance advance : growing) {
      // A table that is new to the list has a position if it was renamed, or the list was lost.
      SourceId source = advance.to().source();
      states.put(source, requireHeld(advance.from(), stateOf(advance, states), readings));
    }
  }

  private void commitTable(
      TableIdentifier table, Contribution own, Batch batch, CommitQueue.Seat seat)
      throws IOException {
    Function<List<Contribution>, List<Contribution>> commit =
        offered -> {
          // One that an attempt leaves out stays out, so whichever attempt lands has all the rest.
          List<Contribution> others = new ArrayList<>(offered);
          batch.commit(table, draft -> new TablePositions(draft, name).commit(draft, own, others));
          return others;
        };
    // Only its moves keep a shared contribution from landing twice.
    if (own.update() instanceof TableUpdate.Append && !own.moves().isEmpty()) {
      seat.share(table, own, commit, () -> batch.release(table));
    } else {
      seat.alone(
          () -> {
            var unused = commit.apply(List.of());
          });
    }
  }

  /** Whether the source's only table now has its position, so that the state table need not. */
  private boolean isToldByItsTable(OffsetAdvance advance, Set<TableIdentifier> written) {
    return advance.to().tables().size() == 1
        && written.stream().anyMatch(table -> feeds(advance, table));
  }

  private SourceState advanced(
      SourceState state, OffsetAdvance advance, Set<TableIdentifier> written) {
    SourcePosition to = advance.to().position();
    Map<String, SourceState.Fed> tables = new TreeMap<>(state.tables());
    tables.replaceAll(
        (table, fed) ->
            written.contains(warehouse.identifierOf(TableName.parse(table)))
                    && SourceState.nextOf(to) > SourceState.nextOf(fed.reached())
                ? new SourceState.Fed(fed.since(), to)
                : fed);
    return new SourceState(state.epoch(), state.generation(), to, tables);
  }

  private boolean feeds(OffsetAdvance advance, TableIdentifier table) {
    return advance.to().tables().stream().map(warehouse::identifierOf).anyMatch(table::equals);
  }

  private void store(List<OffsetAdvance> advances, Function<OffsetAdvance, SourceState> newState) {
    stateTable.edit(
        states -> {
          for (OffsetAdvance advance : advances) {
            if (stateOf(advance, states).epoch() != advance.from().epoch()) {
              throw fenced(advance.from().source());
            }
            states.put(advance.to().source(), newState.apply(advance));
          }
        });
  }

  private void edit(Consumer<Map<SourceId, SourceState>> edit) {
    warehouse.running(() -> stateTable.edit(edit));
  }

  private static SourceState stateOf(OffsetAdvance advance, Map<SourceId, SourceState> states) {
    return states.getOrDefault(advance.to().source(), SourceState.NONE);
  }

  static OutageException fenced(SourceId source) {
    return new OutageException(
        "Another writer has claimed " + source + ", or its table was rolled back");
  }
}
