package io.penstock.loader.run;

import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.Input;
import io.penstock.loader.input.PartitionInput;
import io.penstock.loader.input.Shard;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits.Trait;
import io.penstock.storage.source.Digest;
import io.penstock.storage.source.Unreadable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the stored positions what a run has left to do. A load that empties its table,
 * forgets positions or reads pipes leaves a mark until it is done, by which the same command knows
 * not to do so again.
 */
final class LoadProgress implements LoadPlan.Memos {
  /** Each source takes a lock in the store, and servers have only so many. */
  static final int SOURCES_AT_ONCE = 200;

  private static final String PREPARING = "preparing";

  private final LoadPlan plan;
  private final Connections connections;

  private final Consumer<String> notes;
  private final boolean keepsPositions;
  private final Map<SourceId, SourcePosition> stored = new HashMap<>();
  private final Map<SourceId, String> memos = new HashMap<>();
  private @Nullable SourceId mark;
  private boolean resumes;
  private boolean wasLoaded;
  private int skipped;

  LoadProgress(LoadPlan plan, Connections connections, Settings settings, Consumer<String> notes) {

    this.plan = plan;
    this.connections = connections;
    this.notes = notes;
    keepsPositions = StoreSettings.from(settings).exactlyOnce();
  }

  /**
   * Reads the positions. That comes before the table is looked for, which another shard may be
   * making.
   */
  void open() {
    if (keepsPositions) {
      stored.putAll(connections.call(store -> store.offsets().positions()));
      wasLoaded = !stored.isEmpty() || listsTables();
    }
  }

  @Override
  public String recall(SourceId id, Supplier<String> otherwise) {
    String text = plan.flags().restarts() ? null : textAt(id);
    return memos.computeIfAbsent(id, key -> text != null ? text : otherwise.get());
  }

  /** Whether this run goes on with a load that has left its mark. */
  boolean resumes() {
    return resumes;
  }

  int skipped() {
    return skipped;
  }

  /** Prepares the table and the positions, and returns the inputs that have rows left to load. */
  List<Input> begin(List<Input> inputs, TableName table, boolean tableExists) {

    if (!keepsPositions) {
      truncateIfAsked(table, tableExists);
      return inputs;
    }
    SourceId id = markOf(inputs);
    Set<String> found = Set.copyOf(List.of(Objects.requireNonNullElse(textAt(id), "").split(";")));
    mark = stored.containsKey(id) ? id : null;
    boolean restarts = plan.flags().restarts() || !tableExists;
    if (found.containsAll(Set.of(PREPARING, "truncate"))
        && !plan.flags().truncates()
        && !restarts) {
      throw new FatalException(
          "An earlier run was emptying table "
              + table
              + " when it ended. Give --truncate again, or --restart.");
    }
    if (!tableExists && !plan.share().equals(Shard.ALL) && !plan.flags().restarts() && wasLoaded) {
      throw new FatalException(
          "Table "
              + table
              + " was loaded before and is gone. Start one shard with --restart, and the others once it has made the table.");
    }
    resumes =
        mark != null && !restarts && !found.contains(PREPARING) && found.containsAll(words(inputs));
    if (!restarts && wasEmptiedByHand(inputs, table)) {
      if (!plan.flags().truncates()) {
        throw new FatalException(
            "Table "
                + table
                + " is empty, although rows of these sources were loaded into it before. Give --restart to load them all again, or --allow-empty-table to load only the rest.");
      }
      restarts = true;
      resumes = false;
    }

    if (!resumes) {
      List<Input> left =
          plan.flags().truncates() && !plan.flags().again() && !restarts
              ? inputs.stream().filter(input -> !isLoaded(input)).limit(1).toList()
              : inputs;
      if (!left.isEmpty()) {
        prepare(id, inputs, table, tableExists);
      }
    }
    memos.forEach(
        (memo, text) -> {
          if (!text.equals(textAt(memo))) {
            write(memo, text);
          }
        });
    return withoutLoaded(inputs);
  }

  /** Notes that every input is loaded. */
  void end() {
    if (mark != null) {
      forget(List.of(mark));
    }
  }

  /**
   * Whether this run would skip rows that the table has had and no longer has. A topic is a stream,
   * whose table may well be drained.
   */
  private boolean wasEmptiedByHand(List<Input> inputs, TableName name) {
    boolean addsRows =
        !plan.settings()
            .getOrDefault(SharedSettings.INSERT_MODE, "insert")
            .matches("(?i)update|delete");
    if (!addsRows
        || plan.flags().allowsEmptyTable()
        || inputs.stream()
            .noneMatch(
                input -> !(input instanceof PartitionInput) && goesOnFromItsPosition(input))) {
      return false;
    }
    boolean shouldShowRows =
        connections.call(
            store -> {
              Table table = store.describe(name);
              return table != null
                  && !table.traits().has(Trait.MAY_HIDE_ROWS)
                  && !store.offsets().loadedTables().isEmpty();
            });
    try {
      return shouldShowRows && !TableProbe.hasRows(plan, name);
    } catch (FatalException mayOnlyInsert) {
      return false;
    }
  }

  private boolean goesOnFromItsPosition(Input input) {
    SourcePosition position = stored.get(input.id());
    return position != null
        && position.fingerprint() != null
        && (resumes || !(plan.flags().again() || input.isPipe()) || !input.isFinished(position));
  }

  private void truncateIfAsked(TableName table, boolean tableExists) {

    if (plan.flags().truncates() && tableExists) {
      // A claim ends any write that is still under way, whose rows would follow the truncation.
      inWaves(
          List.copyOf(stored.keySet()),
          some -> connections.run(store -> store.offsets().claim(some)));
      connections.run(store -> store.truncate(table));
    }
  }

  private void prepare(SourceId id, List<Input> inputs, TableName table, boolean tableExists) {
    if (!tableExists && wasLoaded) {
      forgetDroppedTable();
    }
    boolean isEmptied = plan.flags().truncates() || !tableExists;
    Set<SourceId> forgotten = isEmptied ? new HashSet<>(stored.keySet()) : toForget(inputs);
    boolean needsMark =
        plan.flags().truncates() || plan.flags().again() || inputs.stream().anyMatch(Input::isPipe);
    String words = String.join(";", words(inputs));
    if (needsMark) {
      mark = id;
      write(id, words + ";" + PREPARING);
    }
    try {
      truncateIfAsked(table, tableExists);
    } catch (FatalException refused) {
      end();
      throw refused;
    }

    forgotten.remove(id);
    forget(List.copyOf(forgotten));
    if (needsMark) {
      write(id, words);
    }
  }

  /** In Iceberg the positions go with the table, and leave sources that only remember its name. */
  private void forgetDroppedTable() {
    forget(List.copyOf(stored.keySet()));
    if (listsTables()) {
      connections.run(store -> store.offsets().move(Map.of()));
    }
  }

  private boolean listsTables() {
    return connections.call(store -> !store.offsets().loadedTables().isEmpty());
  }

  private Set<SourceId> toForget(List<Input> inputs) {
    boolean restarts = plan.flags().restarts();
    Map<String, List<SourceId>> byName =
        stored.keySet().stream().collect(Collectors.groupingBy(SourceId::name));
    Set<SourceId> forgotten = new HashSet<>();
    for (Input input : inputs) {
      SourcePosition position = stored.get(input.id());
      if (position != null
          && (restarts
              || ((plan.flags().again() || input.isPipe()) && input.isFinished(position)))) {
        forgotten.add(input.id());
      }
      for (SourceId other : byName.getOrDefault(input.id().name(), List.of())) {
        if (input instanceof FileInput
            && !Shard.areOfOneDivision(other.partition(), input.id().partition())) {
          if (!restarts
              && !(plan.flags().again()
                  && input.isFinished(Objects.requireNonNull(stored.get(other))))) {
            throw new FatalException(
                input.name()
                    + " was loaded before in another number of shards, so its rows would"
                    + " repeat. Use that number, or give --restart to load it from the"
                    + " beginning.");
          }
          forgotten.add(other);
        }
      }
    }
    return forgotten;
  }

  private List<Input> withoutLoaded(List<Input> inputs) {
    List<Input> left = new ArrayList<>();
    for (Input input : inputs) {
      SourcePosition position = stored.get(input.id());
      if (isLoaded(input)) {
        skipped++;
        notes.accept(
            resumes
                ? input.name() + " was finished by an earlier run of this load."
                : FileInput.alreadyLoaded(input.name()));
      } else {
        left.add(input);
        if (position != null && !input.isFinished(position)) {
          notes.accept(
              "Resuming "
                  + input.name()
                  + ", which is committed "
                  + input.describe(position)
                  + ".");
        }
      }
    }
    return left;
  }

  private boolean isLoaded(Input input) {
    SourcePosition position = stored.get(input.id());
    try {
      return position != null && input.isLoaded(position);
    } catch (IOException e) {
      throw Unreadable.of(input.name(), e);
    }
  }

  private SourceId markOf(List<Input> inputs) {
    boolean isLonePipe = inputs.size() == 1 && inputs.get(0).isPipe();
    return new SourceId(
        "load:" + Digest.of(isLonePipe ? inputs.get(0).id().name() : plan.origin().key()),
        plan.share().partition());
  }

  /**
   * The table was emptied for these very inputs; with others, as on the next night, it is another
   * load.
   */
  private List<String> words(List<Input> inputs) {
    List<String> words = new ArrayList<>(List.of("v1"));
    if (plan.flags().again()) {
      words.add("again");
    }
    if (plan.flags().truncates()) {
      words.add("truncate");
      words.add(
          Digest.of(
              inputs.stream()
                  .map(input -> input.id().toString())
                  .sorted()
                  .collect(Collectors.joining("\n"))));
    }
    return words;
  }

  private @Nullable String textAt(SourceId id) {
    SourcePosition position = stored.get(id);
    return position == null ? null : position.fingerprint();
  }

  private void write(SourceId id, String text) {
    connections.run(
        store -> {
          Claim claim = store.offsets().claim(List.of(id)).get(0);
          SourcePosition next =
              new SourcePosition(claim.position() == null ? 1 : claim.position().next() + 1, text);
          store
              .begin(List.of(claim))
              .commit(
                  List.of(
                      new OffsetAdvance(
                          claim, new Claim(id, claim.epoch(), next, claim.tables()))));
          stored.put(id, next);
        });
  }

  private void forget(List<SourceId> sources) {
    inWaves(
        sources,
        some -> {
          connections.run(
              store ->
                  store
                      .offsets()
                      .move(
                          some.stream()
                              .collect(Collectors.toMap(id -> id, id -> OptionalLong.empty()))));
          some.forEach(stored::remove);
        });
  }

  private static void inWaves(List<SourceId> sources, Consumer<List<SourceId>> work) {
    for (int from = 0; from < sources.size(); from += SOURCES_AT_ONCE) {
      work.accept(sources.subList(from, Math.min(sources.size(), from + SOURCES_AT_ONCE)));
    }
  }
}
