package io.penstock.operations.verify;

import static java.util.Objects.requireNonNull;

import io.penstock.connector.sink.Partitions;
import io.penstock.operations.Progress;
import io.penstock.operations.Report;
import io.penstock.operations.sink.Brokers;
import io.penstock.operations.sink.ObservedRow;
import io.penstock.operations.sink.Offsets;
import io.penstock.operations.sink.Rehearsal;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Change.Action;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.type.Field;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Compares a sink's tables with what its topics' records give.
 *
 * <p>The sink may go on loading. Its stored offsets are read just before a table is, so all records
 * below them must show in that table. The topics' ends are read afterwards, and a record up to
 * there may show or not.
 */
public final class Verification {
  /**
   * What to compare, and how much to show.
   *
   * @param since the time of the first record to read; null for all
   * @param examples how many rows to name, for each table and kind of difference
   */
  public record Options(@Nullable Instant since, Set<String> ignoredColumns, int examples) {}

  private static final int ROWS_BETWEEN_REPORTS = 10_000;

  private final Sink sink;
  private final Options options;
  private final Progress progress;
  private final Comparison comparison;
  private final List<TopicPartition> partitions;
  private final Map<SourceId, Integer> partitionNumbers = new HashMap<>();
  private final Map<TableName, VerifiedTable> tables = new LinkedHashMap<>();

  /**
   * For each table and partition, the offset below which all was loaded before the table was read.
   */
  private final List<long[]> loadedBeforeReading = new ArrayList<>();

  /** For each table, the numbers of the partitions that have truncated it. */
  private final Map<TableName, BitSet> truncaters = new HashMap<>();

  private final Report report = new Report();
  private final AtomicLong done = new AtomicLong();
  private long records;
  private long total;
  private long rejected;
  private String firstRejection = "";

  private Verification(Sink sink, Options options, Progress progress, Comparison comparison) {
    this.sink = sink;
    this.options = options;
    this.progress = progress;
    this.comparison = comparison;
    partitions = sink.partitions();
    partitions.forEach(
        partition -> partitionNumbers.put(Partitions.sourceOf(partition), partitionNumbers.size()));
  }

  public static Report run(Sink sink, Options options, Progress progress) {
    String folder = sink.setting("scratch.dir");
    try (Comparison comparison =
        new Comparison(Path.of(folder.isEmpty() ? System.getProperty("java.io.tmpdir") : folder))) {
      return new Verification(sink, options, progress, comparison).run();
    }
  }

  private Report run() {
    Brokers brokers = sink.brokers();
    Map<TopicPartition, Long> loaded = sink.loadedOffsets();
    Instant since = options.since();
    Map<TopicPartition, Long> starts =
        since == null ? brokers.starts(partitions) : brokers.offsetsAt(partitions, since);
    Map<TopicPartition, Offsets> ranges = Offsets.between(starts, loaded);
    // Each record is read, and most make a row that is read. Comparing is the last fifth.
    total = ranges.values().stream().mapToLong(Offsets::count).sum() * 5 / 2;
    readRecords(ranges, true);
    tables.values().forEach(this::readRows);

    Map<TopicPartition, Long> unread = new HashMap<>(starts);
    ranges.forEach((partition, range) -> unread.put(partition, range.to()));
    if (!tables.isEmpty()) {
      Offsets.between(unread, brokers.ends(partitions)).forEach(this::readLaterRecords);
    }
    noteLostHistory();
    tables.values().forEach(this::noteUnorderedTruncate);
    compare(DeadLetterOffsets.read(sink, report));
    return summarize();
  }

  private void readRecords(Map<TopicPartition, Offsets> ranges, boolean areLoaded) {
    Rehearsal.Listener listener =
        new Rehearsal.Listener() {
          @Override
          public void row(ObservedRow row) {
            add(row, areLoaded);
          }

          @Override
          public void adding(TableName table, List<Field> fields) {
            for (Field field : fields) {
              if (areLoaded && !options.ignoredColumns().contains(field.name())) {
                report.note(
                    "Table %s has no column %s, which its records fill.", table, field.name());
                report.needsAttentionIf(true);
              }
            }
          }

          @Override
          public void rejected(SourceId source, long offset, String reason) {
            if (areLoaded && rejected++ == 0) {
              firstRejection = reason;
            }
          }
        };
    try (Rehearsal rehearsal = new Rehearsal(sink, ranges, listener)) {
      sink.brokers()
          .read(
              ranges,
              read -> {
                rehearsal.submit(read);
                records += areLoaded ? read.size() : 0;
                advance(areLoaded ? read.size() : 0);
              });
      rehearsal.finish();
    }
  }

  /** A record that stops the rehearsal stops the sink too, so none after it can be in a table. */
  private void readLaterRecords(TopicPartition partition, Offsets range) {
    try {
      readRecords(Map.of(partition, range), false);
    } catch (FatalException e) {
      if (!String.valueOf(e.getMessage()).startsWith("Record " + partition + "@")) {
        throw e;
      }
      report.note("The sink cannot get past this record. %s", e.explanation().withValues());
    }
  }

  private void add(ObservedRow row, boolean isLoaded) {
    TableName name = row.table().name();
    VerifiedTable table = tables.get(name);
    if (row.change().action() == Action.TRUNCATE) {
      if (table != null && !isLoaded) {
        throw new FatalException(
            "Table "
                + name
                + " has a truncate event that is not loaded yet. Run the command again once it is.");
      }
      truncaters
          .computeIfAbsent(name, first -> new BitSet())
          .set(requireNonNull(partitionNumbers.get(row.source())));
      if (table != null) {
        table.truncate();
      }
      return;
    }
    if (table == null && isLoaded) {
      try (Unloader unloader = sink.openUnloader()) {
        Relation relation = unloader.describe(new Selection(name, "", ""));
        table = new VerifiedTable(tables.size(), row, relation, options, partitions);
      }
      tables.put(name, table);
    }
    if (table != null) {
      int partition = requireNonNull(partitionNumbers.get(row.source()));
      table.feeds.set(partition);
      comparison.addChange(table, partition, row);
    }
  }

  private void readRows(VerifiedTable table) {
    Map<TopicPartition, Long> loaded = sink.loadedOffsets();
    loadedBeforeReading.add(
        partitions.stream().mapToLong(partition -> loaded.getOrDefault(partition, 0L)).toArray());
    try (Unloader unloader = sink.openUnloader()) {
      comparison.addRows(
          table,
          unloader,
          () -> {
            if (++table.rows % ROWS_BETWEEN_REPORTS == 0) {
              advance(ROWS_BETWEEN_REPORTS);
            }
          });
    }
  }

  /** It looks after the records are read, since some may have expired meanwhile. */
  private void noteLostHistory() {
    Map<TopicPartition, Long> starts = sink.brokers().starts(partitions);
    Set<String> incomplete = new HashSet<>();
    for (String topic : sink.topics()) {
      if (options.since() != null) {
        report.note("Records from before %s were not read.", options.since());
      } else if (starts.entrySet().stream()
          .anyMatch(start -> start.getKey().topic().equals(topic) && start.getValue() > 0)) {
        report.note("The oldest records of topic %s have expired.", topic);
      } else if (sink.brokers()
          .configOf(topic)
          .getOrDefault("cleanup.policy", "")
          .contains("compact")) {
        report.note("Topic %s is compacted, so records may be gone.", topic);
      } else {
        continue;
      }
      incomplete.add(topic);
    }
    for (VerifiedTable table : tables.values()) {
      // A topic with no record left may have fed any table.
      table.lacksHistory =
          incomplete.stream()
              .anyMatch(
                  topic ->
                      feeds(topic, table)
                          || tables.values().stream().noneMatch(other -> feeds(topic, other)));
    }
  }

  private void noteUnorderedTruncate(VerifiedTable table) {
    BitSet writers = truncaters.get(table.name());
    if (writers != null) {
      writers.or(table.feeds);
      table.hasUnorderedTruncate = writers.cardinality() > 1;
    }
  }

  private boolean feeds(String topic, VerifiedTable table) {
    return table.feeds.stream()
        .anyMatch(partition -> partitions.get(partition).topic().equals(topic));
  }

  private void compare(DeadLetterOffsets deadLetters) {
    long share = Math.max(0, total - done.get()) / Buckets.COUNT;
    comparison.compare(
        List.copyOf(tables.values()),
        entry -> {
          if (deadLetters.contains(partitions.get(entry.partition), entry.offset)) {
            return RowCheck.Certainty.DEAD_LETTER;
          }
          return entry.offset < loadedBeforeReading.get(entry.table)[entry.partition]
              ? RowCheck.Certainty.LOADED
              : RowCheck.Certainty.IN_FLIGHT;
        },
        () -> advance(share));
  }

  private void advance(long work) {
    progress.show(records, done.addAndGet(work), total);
  }

  private Report summarize() {
    Report.Section counts =
        report.section(
            "tables", "table", "rows", "missing", "extra", "repeated", "different", "not_judged");
    Report.Section examples = report.section("differences", "table", "kind", "row", "detail");
    long differences = 0;
    for (VerifiedTable table : tables.values()) {
      Findings found = table.findings;
      counts.add(
          table.name(),
          table.rows,
          found.count(Findings.Kind.MISSING),
          found.count(Findings.Kind.EXTRA),
          found.count(Findings.Kind.REPEATED),
          found.count(Findings.Kind.DIFFERENT),
          table.hasUnorderedTruncate ? table.rows : found.notJudged());
      for (Findings.Example example : found.examples()) {
        examples.add(
            table.name(),
            example.kind().name().toLowerCase(Locale.ROOT),
            example.row(),
            example.detail());
      }
      differences += found.differences();
      noteLimits(table);
    }
    if (rejected > 0) {
      report.note(
          "Records that the present settings reject, and that should have no rows: %,d. The first: %s",
          rejected, firstRejection);
    }
    if (tables.isEmpty()) {
      report.note("No loaded record produces a row, so no table was compared.");
      report.needsAttentionIf(rejected > 0);
    } else {
      report.note(
          "Compared with %,d records. %s",
          records,
          differences == 0
              ? verdictWithoutDifferences()
              : String.format(Locale.ROOT, "Rows that differ: %,d.", differences));
    }
    report.needsAttentionIf(differences > 0);
    return report;
  }

  private String verdictWithoutDifferences() {
    return tables.values().stream().anyMatch(table -> table.hasUnorderedTruncate)
        ? "Not every table could be judged."
        : "No row differs.";
  }

  private void noteLimits(VerifiedTable table) {
    Findings found = table.findings;
    if (table.hasUnorderedTruncate) {
      report.note(
          "Table %s cannot be judged: it was truncated, and several topics write to it, whose records have no order. Give --since with a time after the truncate was loaded.",
          table.name());
    }
    if (!table.uncomparedColumns().isEmpty()) {
      report.note(
          "These columns of %s were not compared, as they are ignored, or the server"
              + " fills or reformats them: %s.",
          table.name(), String.join(", ", table.uncomparedColumns()));
    }
    if (found.count(Findings.Kind.UNEXPLAINED) > 0) {
      report.note(
          "Rows of %s that may come from %s: %,d.",
          table.name(),
          table.isFilledByOthers()
              ? "another writer, since no record that was read adds rows"
              : "records that are gone",
          found.count(Findings.Kind.UNEXPLAINED));
    }
    if (found.count(Findings.Kind.UNORDERED) > 0) {
      report.note(
          "Rows of %s whose key has records in several partitions, which have no order: %,d.",
          table.name(), found.count(Findings.Kind.UNORDERED));
    }
    if (found.count(Findings.Kind.AMBIGUOUS) > 0) {
      report.note(
          "Rows of %s whose key is spelled in several ways that its collation may treat as equal: %,d.",
          table.name(), found.count(Findings.Kind.AMBIGUOUS));
    }
    if (found.differences() > 0 && table.table.traits().has(TableTraits.Trait.MAY_HIDE_ROWS)) {
      report.note(
          "Table %s may hide rows from this user, and they count as missing.", table.name());
    }
  }
}
