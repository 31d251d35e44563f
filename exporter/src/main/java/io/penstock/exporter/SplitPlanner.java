package io.penstock.exporter;

import io.penstock.exporter.cursor.Cursor;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.row.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts a table at the quantiles of a sample, so that ranges are even however skewed the key is. */
public final class SplitPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(SplitPlanner.class);
  private static final int ROWS_PER_RANGE = 100_000;
  private static final int USUAL_RANGES = 16;
  private static final double SAMPLE_ROWS = 30_000;
  private static final int KEPT_PLACES = 4096;

  private SplitPlanner() {}

  /** It connects to the store only if there are feeds. */
  public static Map<ExportedTable, SplitPlan> plan(ExportJob job, List<ExportedTable> feeds) {
    Map<ExportedTable, SplitPlan> plans = new HashMap<>();
    if (!feeds.isEmpty()) {
      try (Unloader unloader = job.connect()) {
        feeds.forEach(feed -> plans.put(feed, plan(job, unloader, feed)));
      }
    }
    return plans;
  }

  public static SplitPlan plan(ExportJob wholeJob, Unloader unloader, ExportedTable feed) {
    ExportJob job = wholeJob.of(feed);
    Relation relation = unloader.describe(feed.selection());
    Ordering ordering = Ordering.of(job.settings, relation);
    List<String> order = ordering.columns();
    if (order.isEmpty()) {
      LOG.warn(
          "There is no primary key and {} is not set, so {} is read by a single query."
              + " After an interruption, the export can resume only if the rows already"
              + " exported come first again, unchanged.",
          ExportSettings.SPLIT_COLUMN,
          feed.selection());
      return new SplitPlan(order, false, false, List.of(), List.of());
    }
    Cursor cursor = job.mode.hasCursor() ? new Cursor(job, unloader, relation, ordering) : null;
    List<String> start = cursor == null ? List.of() : cursor.start();
    // Only the last range may get rows from now on.
    List<String> ceiling = cursor == null ? List.of() : cursor.delayedCeiling();
    long rows = unloader.estimateRows(relation);
    Integer asked = job.settings.all().getInt(ExportSettings.RANGES);
    int ranges = asked != null ? asked : (int) Math.min(USUAL_RANGES, rows / ROWS_PER_RANGE);
    List<String> bounds = List.of();
    // Every round of a bulk export uses the same bounds.
    if (ranges > 1 && !(job.mode == Mode.BULK && relation.keyNamesSnapshot())) {
      Scan.Sample sample = new Scan.Sample(SAMPLE_ROWS / Math.max(rows, 1));
      Scan scan = new Scan(order, order, List.of(), Scan.Span.between(start, ceiling), sample);
      bounds = quantiles(unloader.read(relation, scan), order.size(), ranges);
    }
    boolean nulls = start.isEmpty() && relation.field(order.get(0)).nullable();
    return new SplitPlan(order, job.mode.hasCursor(), nulls, start, bounds);
  }

  /** The estimate may be far too low, so the sample is thinned out as it grows. */
  static List<String> quantiles(RowStream sorted, int columns, int ranges) {
    Row row = new Row();
    row.ensureSlots(columns);
    KeyText text = KeyText.ofFirst(columns);
    List<String> places = new ArrayList<>();
    long stride = 1;
    for (long seen = 0; sorted.next(row); seen++) {
      if (seen % stride == 0) {
        places.add(text.of(row));
      }
      if (places.size() == KEPT_PLACES) {
        for (int i = 0; i < KEPT_PLACES / 2; i++) {
          places.set(i, places.get(2 * i));
        }
        places.subList(KEPT_PLACES / 2, KEPT_PLACES).clear();
        stride *= 2;
      }
    }
    return IntStream.range(1, ranges)
        .map(range -> range * places.size() / ranges - 1)
        .filter(index -> index >= 0)
        .mapToObj(places::get)
        .distinct()
        .toList();
  }
}
