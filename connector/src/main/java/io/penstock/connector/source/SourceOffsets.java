package io.penstock.connector.source;

import static io.penstock.exporter.StoredJson.field;

import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.log.LogState;
import io.penstock.exporter.record.RecordBatch;
import io.penstock.exporter.record.RecordPositions;
import io.penstock.spi.failure.FatalException;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/**
 * Positions as Connect's source offsets. Each range is a source partition. Every offset carries the
 * table's whole plan, since Connect stores nothing else: the first record of any range fixes it.
 */
public final class SourceOffsets {
  static final String HOW_TO_RESET =
      "stop the connector and reset its offsets with DELETE /connectors/<name>/offsets";

  private static final String TABLE = "table";
  private static final String RANGE = "range";
  private static final String VERSION = "version";
  private static final String PLAN = "plan";
  private static final String AFTER = "after";
  private static final String TIED = "tied";
  private static final String CHECKSUM = "checksum";
  private static final String DONE = "done";

  /** What Connect holds of one table; no plan if nothing. */
  record Stored(@Nullable SplitPlan plan, Map<Integer, RangePosition> positions) {}

  /** Connect reads one offset in thousands, so each is spelled out only when it is asked for. */
  private static final class LazyOffset extends AbstractMap<String, Object> {
    private final String plan;
    private final RecordPositions places;
    private final int record;

    LazyOffset(String plan, RecordPositions places, int record) {
      this.plan = plan;
      this.places = places;
      this.record = record;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      RangePosition position = places.after(record);
      Map<String, Object> offset = new LinkedHashMap<>();
      offset.put(VERSION, RangePosition.VERSION);
      offset.put(AFTER, position.after());
      if (position.tied() > 0) {
        offset.put(TIED, position.tied());
        // As text, since tools that edit JSON round long numbers.
        offset.put(CHECKSUM, Long.toHexString(position.checksum()));
      }
      offset.put(DONE, position.done());
      offset.put(PLAN, plan);
      return offset.entrySet();
    }
  }

  /** Connect hashes the partition for every record, and finds it by the order of its keys too. */
  static final class Partition extends AbstractMap<String, String> {
    private final Map<String, String> entries;
    private final int hash;

    Partition(Map<String, String> given) {
      entries = new TreeMap<>(given);
      hash = entries.hashCode();
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
      return entries.entrySet();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return entries.equals(other);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private SourceOffsets() {}

  /** The range is text, since Connect finds a partition by its spelling. */
  static Map<String, String> partition(ExportedTable feed, int range) {
    return new Partition(Map.of(TABLE, feed.name(), RANGE, Integer.toString(range)));
  }

  static Map<String, Object> offset(String plan, RecordBatch batch, int record) {
    return new LazyOffset(plan, batch.places(), record);
  }

  /** In one request, since each makes Connect read its offsets topic to the end. */
  static Map<ExportedTable, Stored> read(OffsetStorageReader reader, List<ExportedTable> feeds) {
    Map<Map<String, String>, Map<String, Object>> offsets =
        reader.offsets(
            feeds.stream()
                .flatMap(
                    feed ->
                        IntStream.range(0, SplitPlan.MAX_RANGES)
                            .mapToObj(range -> partition(feed, range)))
                .toList());
    Map<ExportedTable, Stored> stored = new HashMap<>();
    feeds.forEach(feed -> stored.put(feed, stored(feed, offsets)));
    return stored;
  }

  private static Stored stored(
      ExportedTable feed, Map<Map<String, String>, Map<String, Object>> offsets) {
    SplitPlan plan = null;
    Map<Integer, RangePosition> positions = new HashMap<>();
    try {
      for (int range = 0; range < SplitPlan.MAX_RANGES; range++) {
        Map<String, Object> offset = offsets.get(partition(feed, range));
        if (offset != null) {
          positions.put(range, position(offset));
          SplitPlan own = plan(offset, range);
          if (plan != null && !plan.equals(own)) {
            throw new IllegalArgumentException(
                "the stored offsets come from two different ways of splitting it into" + " ranges");
          }
          plan = own;
        }
      }
    } catch (IllegalArgumentException e) {
      throw new FatalException(
          "Cannot use the stored position of %s: %s. To export it all again, %s."
              .formatted(feed.selection(), e.getMessage(), HOW_TO_RESET));
    }
    return new Stored(plan, positions);
  }

  /** Checks offsets that a user wants stored. Any may be removed. */
  public static void checkEdits(Map<Map<String, ?>, Map<String, ?>> offsets) {
    offsets.forEach(
        (partition, offset) -> {
          try {
            if (offset != null && LogOffsets.isPartition(partition)) {
              var unused = LogState.fromMap(offset);
            } else if (offset != null) {
              checkEdit(partition, offset);
            }
          } catch (IllegalArgumentException e) {
            throw new FatalException(
                ("The offset for %s is not valid: %s. Start from an offset that GET"
                        + " /connectors/<name>/offsets returns, and edit that.")
                    .formatted(partition, e.getMessage()));
          }
        });
  }

  private static void checkEdit(@Nullable Map<String, ?> partition, Map<String, ?> offset) {
    if (partition == null
        || !partition.keySet().equals(Set.of(TABLE, RANGE))
        || !field(partition, RANGE, String.class).matches("0|[1-9]\\d?")) {
      throw new IllegalArgumentException("its partition must name a table and a range number");
    }
    var unusedTable = field(partition, TABLE, String.class);
    var unusedPosition = position(offset);
    var unusedPlan = plan(offset, Integer.parseInt(field(partition, RANGE, String.class)));
  }

  private static SplitPlan plan(Map<String, ?> offset, int range) {
    SplitPlan plan = StoredJson.read(field(offset, PLAN, String.class), SplitPlan.class);
    if (range >= plan.ranges()) {
      throw new IllegalArgumentException("its plan has no range " + range);
    }
    return plan;
  }

  private static RangePosition position(Map<String, ?> offset) {
    StoredJson.requireVersion(offset.get(VERSION));
    boolean tied = offset.containsKey(TIED);
    return new RangePosition(
        field(offset, AFTER, String.class),
        tied ? field(offset, TIED, Number.class).longValue() : 0,
        tied ? Long.parseUnsignedLong(field(offset, CHECKSUM, String.class), 16) : 0,
        field(offset, DONE, Boolean.class));
  }
}
