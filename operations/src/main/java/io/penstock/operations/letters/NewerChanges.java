package io.penstock.operations.letters;

import io.penstock.connector.sink.Partitions;
import io.penstock.engine.bind.WriteRules;
import io.penstock.operations.Progress;
import io.penstock.operations.sink.Cells;
import io.penstock.operations.sink.LooseKeys;
import io.penstock.operations.sink.ObservedRow;
import io.penstock.operations.sink.Offsets;
import io.penstock.operations.sink.Rehearsal;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Knows which rows each dead letter would change, and the newest loaded change of each such row.
 * Within a partition the higher offset is newer, and between partitions the later timestamp.
 */
final class NewerChanges {
  private record Coordinates(SourceId source, long offset) {
    static Coordinates of(Letter.Origin origin) {
      return new Coordinates(Partitions.sourceOf(origin.partition()), origin.offset());
    }
  }

  /**
   * A row's key. With no values it stands for all of the table's rows, which a truncate changes.
   */
  private record Key(TableName table, List<String> values) {}

  /**
   * A change of a row.
   *
   * @param spelling the key's values as they were sent, where {@code key} has them folded
   */
  private record Touch(
      Key key,
      List<String> spelling,
      Coordinates at,
      long timestamp,
      Table table,
      Change change,
      @Nullable Cells version) {
    /** Whether the store applies it only if its version is the higher. */
    boolean isVersioned() {
      return version != null;
    }

    /** Whether it does nothing if there is no row. */
    boolean needsRow() {
      return change.action() == Action.UPDATE || change.action() == Action.SOFT_DELETE;
    }

    /** The columns whose earlier values it does away with. */
    List<String> columns() {
      boolean isWhole =
          change.action() == Action.DELETE
              || change.action() == Action.TRUNCATE
              || !(table instanceof KeyedTable);
      return (isWhole
              ? table.columns().stream().filter(column -> column.fill() != Column.Fill.GENERATED)
              : change.columns().stream().map(table.columns()::get))
          .map(Column::name)
          .toList();
    }

    /** Whether it is to prevail over an older letter, as it is unless that has a higher version. */
    boolean outranks(Touch letter) {
      Integer column = change.version();
      if (column == null
          || version == null
          || letter.version == null
          || change.action() == Action.DELETE) {
        return true;
      }
      int order = letter.version.compareAsVersion(version, table.columns().get(column).type());
      // A delete applies to a row of its own version.
      return order < (letter.change.isDelete() ? 0 : 1);
    }

    /** Whether it is certain to have written the letter's row. */
    boolean reachesRowOf(Touch letter) {
      return (spelling.isEmpty() || spelling.equals(letter.spelling))
          && (!needsRow() || letter.needsRow());
    }

    boolean supersedes(Touch letter) {
      return at.source().equals(letter.at.source())
          ? at.offset() > letter.at.offset()
          : timestamp >= letter.timestamp;
    }
  }

  /** Changes of one key, of which only the last matters. */
  private record Series(
      SourceId source, List<String> spelling, Action action, boolean isVersioned, String column) {}

  private final Sink sink;
  private final Map<Coordinates, List<Touch>> ofLetters = new HashMap<>();
  private final Map<Coordinates, String> faults = new HashMap<>();

  /** The timestamps of the letters' own records, for those that are still in their topics. */
  private final Map<Letter.Origin, Long> stillInTopic = new HashMap<>();

  /** For each key that a letter has, its changes whose letters were discarded. */
  private final Map<Key, List<Touch>> discarded = new HashMap<>();

  /** For each key that a letter has, the last loaded change of each series. */
  private final Map<Key, Map<Series, Touch>> newest = new HashMap<>();

  private final UnknownChanges unknown;
  private final Map<String, Set<TableName>> tablesByTopic = new HashMap<>();
  private final Map<TableName, Set<List<Integer>>> keyColumns = new HashMap<>();
  private final Set<TableName> changedByKey = new HashSet<>();

  /** Reads the letters, and then the topics from the oldest of them up to these offsets. */
  NewerChanges(
      Sink sink, PendingLetters letters, Map<TopicPartition, Long> ends, Progress progress) {
    this.sink = sink;
    RemovedRecords removed = new RemovedRecords(sink);
    unknown = new UnknownChanges(sink, removed);
    findRecordsOf(letters);
    Map<TopicPartition, Offsets> ranges = removed.plan(readLetters(letters), ends);
    long total = ranges.values().stream().mapToLong(Offsets::count).sum();
    Set<Coordinates> rejected =
        letters.origins().stream()
            .map(Coordinates::of)
            .collect(Collectors.toCollection(HashSet::new));
    Set<Coordinates> givenUp =
        letters.discarded().stream().map(Coordinates::of).collect(Collectors.toSet());
    rejected.addAll(givenUp);
    AtomicLong read = new AtomicLong();
    Rehearsal.Listener listener =
        new Rehearsal.Listener() {
          @Override
          public void row(ObservedRow row) {
            Coordinates at = new Coordinates(row.source(), row.offset());
            if (givenUp.contains(at)) {
              noteDiscarded(touchOf(row));
            } else if (!rejected.contains(at)) {
              noteLoaded(touchOf(row));
            }
          }

          @Override
          public void rejected(SourceId source, long offset, String reason) {
            if (!rejected.contains(new Coordinates(source, offset))) {
              unknown.noteRejected(source, offset);
            }
          }

          @Override
          public void dropped(ConsumerRecord<byte[], byte[]> record) {
            if (!rejected.contains(Coordinates.of(Letter.Origin.of(record)))) {
              unknown.noteDropped(record);
            }
          }
        };
    try (Rehearsal rehearsal = new Rehearsal(sink, ranges, listener)) {
      sink.brokers()
          .read(
              ranges,
              records -> {
                removed.noteRead(records);
                unknown.noteRead(records);
                rehearsal.submit(records);
                progress.show(read.addAndGet(records.size()), read.get(), total);
              });
      rehearsal.finish();
    }
    removed.finish(ends);
  }

  /** Why the letter's rows are not known, or null if they are. */
  @Nullable String faultOf(Letter.Origin letter) {
    return faults.get(Coordinates.of(letter));
  }

  /** Whether newer changes have replaced all that the letter would write. */
  boolean isSuperseded(Letter.Origin letter) {
    List<Touch> touches = touchesOf(letter);
    return !touches.isEmpty()
        && touches.stream().allMatch(touch -> isReplaced(touch, orderedAfter(touch)));
  }

  /** Why a letter that is not superseded cannot be loaded safely, or null if it can. */
  @Nullable Hold doubtAbout(Letter.Origin letter) {
    for (Touch touch : touchesOf(letter)) {
      TableName table = touch.key().table();
      if (touch.key().values().isEmpty()) {
        return Hold.TRUNCATE;
      }
      // A later and lower version would have been passed over, so its columns may be wrong.
      List<Touch> newer = newerThan(touch);
      if (!orderedAfter(touch).isEmpty() || (!newer.isEmpty() && !isReplaced(touch, newer))) {
        return Hold.untilResent(
            "newer changes may have replaced only some of their rows or columns");
      }
      if (discarded.getOrDefault(touch.key(), List.of()).stream()
          .anyMatch(other -> other.supersedes(touch))) {
        return Hold.untilResent("newer dead letters of their rows were discarded");
      }
      if (!mayBeUndone(touch)) {
        continue;
      }
      if (keyColumns.getOrDefault(table, Set.of()).size() > 1) {
        return new Hold(
            "the records of their table do not all have the same key",
            "Replay with pk.fields set to columns that all records have, or correct the rows yourself and run penstock dead-letters discard.");
      }
      if (!stillInTopic.containsKey(letter)) {
        return Hold.untilResent(
            "their records are gone from the topic, and newer changes of their keys may be too");
      }
      Hold hold = unknown.doubtAbout(letter, touch.timestamp(), topic -> mayFeed(topic, table));
      if (hold != null) {
        return hold;
      }
    }
    return null;
  }

  /** The rows that a letter changes, as objects that are equal for the same row. */
  List<?> rowsOf(Letter.Origin letter) {
    return touchesOf(letter).stream().map(Touch::key).toList();
  }

  /** Whether loading the first letter would supersede the second. */
  boolean wouldSupersede(Letter.Origin first, Letter.Origin second) {
    return touchesOf(first).stream()
        .anyMatch(one -> touchesOf(second).stream().anyMatch(one::supersedes));
  }

  void noteLoaded(Letter.Origin letter) {
    touchesOf(letter).forEach(this::noteLoaded);
  }

  /** Whether a later record could have changed its row, even if none that did is left. */
  private boolean mayBeUndone(Touch letter) {
    TableName table = letter.key().table();
    WriteRules rules = sink.job().tableRules().rulesOf(table).writes();
    return changedByKey.contains(table)
        || rules.truncates()
        || (rules.deletes() && !letter.spelling().isEmpty());
  }

  /** Where records choose their tables, those that were read say nothing of the others. */
  private boolean mayFeed(String topic, TableName table) {
    return tablesByTopic.getOrDefault(topic, Set.of(table)).contains(table)
        || sink.setting(sink.job().router().settingFor(topic)).contains("${value.");
  }

  private List<Touch> newerThan(Touch letter) {
    return Stream.of(letter.key(), new Key(letter.key().table(), List.of()))
        .flatMap(key -> newest.getOrDefault(key, Map.of()).values().stream())
        .filter(loaded -> loaded.supersedes(letter))
        .toList();
  }

  private List<Touch> orderedAfter(Touch letter) {
    return newerThan(letter).stream().filter(loaded -> loaded.outranks(letter)).toList();
  }

  private static boolean isReplaced(Touch letter, List<Touch> newer) {
    Set<String> left = new HashSet<>(letter.columns());
    for (Touch loaded : newer) {
      if (loaded.reachesRowOf(letter)) {
        if (loaded.change().action() == Action.DELETE
            || loaded.change().action() == Action.TRUNCATE) {
          return true;
        }
        loaded.columns().forEach(left::remove);
      }
    }
    return !newer.isEmpty() && left.isEmpty();
  }

  private void noteLoaded(@Nullable Touch touch) {
    if (touch == null) {
      return;
    }
    if (touch.key().values().isEmpty()) {
      newest.putIfAbsent(touch.key(), new HashMap<>());
    }
    Map<Series, Touch> ofKey = newest.get(touch.key());
    if (ofKey != null) {
      for (String column : touch.columns()) {
        ofKey.merge(
            new Series(
                touch.at().source(),
                touch.spelling(),
                touch.change().action(),
                touch.isVersioned(),
                column),
            touch,
            (known, other) -> other.supersedes(known) ? other : known);
      }
    }
  }

  private void noteDiscarded(@Nullable Touch touch) {
    if (touch != null && newest.containsKey(touch.key())) {
      discarded.computeIfAbsent(touch.key(), key -> new ArrayList<>()).add(touch);
    }
  }

  private List<Touch> touchesOf(Letter.Origin letter) {
    return ofLetters.getOrDefault(Coordinates.of(letter), List.of());
  }

  /** A letter has another timestamp than its record if the dead-letter topic sets its own. */
  private void findRecordsOf(PendingLetters letters) {
    Map<TopicPartition, Long> firsts = new HashMap<>();
    Map<TopicPartition, Long> pastLasts = new HashMap<>();
    Map<TopicPartition, Long> ends = sink.brokers().ends(sink.partitions());
    for (Letter.Origin origin : letters.origins()) {
      if (origin.offset() < ends.getOrDefault(origin.partition(), 0L)) {
        firsts.merge(origin.partition(), origin.offset(), Math::min);
        pastLasts.merge(origin.partition(), origin.offset() + 1, Math::max);
      }
    }
    sink.brokers()
        .read(
            Offsets.between(firsts, pastLasts),
            records -> {
              for (var record : records) {
                Letter.Origin origin = Letter.Origin.of(record);
                if (letters.origins().contains(origin)) {
                  stillInTopic.put(origin, record.timestamp());
                }
              }
            });
  }

  /** Returns the offset in each partition from which a record can be newer than a letter. */
  private Map<TopicPartition, Long> readLetters(PendingLetters letters) {
    Rehearsal.Listener listener =
        new Rehearsal.Listener() {
          @Override
          public void row(ObservedRow row) {
            Touch touch = touchOf(row);
            if (touch != null) {
              ofLetters.computeIfAbsent(touch.at(), at -> new ArrayList<>()).add(touch);
              newest.putIfAbsent(touch.key(), new HashMap<>());
            }
          }

          @Override
          public void rejected(SourceId source, long offset, String reason) {
            faults.put(new Coordinates(source, offset), reason);
          }
        };
    Map<TopicPartition, Offsets> all =
        sink.partitions().stream()
            .collect(Collectors.toMap(partition -> partition, partition -> new Offsets(-1, -1)));
    LongSummaryStatistics times = new LongSummaryStatistics();
    try (Rehearsal rehearsal = new Rehearsal(sink, all, listener)) {
      letters.forEach(
          (origin, letter) -> {
            if (all.containsKey(origin.partition())) {
              unknown.noteLetter(origin, letter.record().key());
              long timestamp = stillInTopic.getOrDefault(origin, letter.record().timestamp());
              times.accept(timestamp);
              rehearsal.submitAlone(letter.original(timestamp));
            }
          });
      rehearsal.finish();
    }
    Map<TopicPartition, Long> starts =
        sink.brokers().offsetsAt(all.keySet(), Instant.ofEpochMilli(times.getMin()));
    letters
        .origins()
        .forEach(
            origin ->
                starts.computeIfPresent(
                    origin.partition(), (partition, start) -> Math.min(start, origin.offset())));
    return starts;
  }

  /** Null for the delete of a row that has no key, which removes only a row that equals it. */
  private @Nullable Touch touchOf(ObservedRow row) {
    Change change = row.change();
    Table table = row.table();
    boolean inserts = change.action() == Action.INSERT;
    List<Integer> key =
        inserts && change.columns().containsAll(table.primaryKey())
            ? table.primaryKey().stream().sorted().toList()
            : change.key();
    tablesByTopic.computeIfAbsent(row.source().name(), topic -> new HashSet<>()).add(table.name());
    if (change.action() == Action.DELETE_ONE) {
      return null;
    }
    if (!inserts) {
      changedByKey.add(table.name());
    }
    if (change.action() != Action.TRUNCATE) {
      keyColumns.computeIfAbsent(table.name(), name -> new HashSet<>()).add(key);
    }
    Coordinates at = new Coordinates(row.source(), row.offset());
    Integer versionColumn = change.version();
    // A row that is added with no key is known by its record, since a truncate can still follow it.
    boolean hasNoKey = inserts && key.isEmpty();
    List<String> spelling = key.stream().map(column -> keyText(row, column)).toList();
    List<String> values =
        hasNoKey
            ? List.of(at.toString())
            : key.stream().map(column -> foldedKeyText(row, column)).toList();
    return new Touch(
        new Key(table.name(), values),
        spelling,
        at,
        Objects.requireNonNullElse(row.timestamp(), 0L),
        table,
        change,
        versionColumn == null ? null : Cells.at(row.cells(), versionColumn));
  }

  private static String keyText(ObservedRow row, int column) {
    return String.valueOf(Cells.at(row.cells(), column).text());
  }

  private static String foldedKeyText(ObservedRow row, int column) {
    String text = keyText(row, column);
    return LooseKeys.isLoose(row.table(), column) ? LooseKeys.fold(text) : text;
  }
}
