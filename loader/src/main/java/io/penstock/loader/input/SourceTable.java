package io.penstock.loader.input;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.SplitPlanner;
import io.penstock.exporter.StoredJson;
import io.penstock.exporter.record.Projection;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.format.Output;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.StoreSettings;
import io.penstock.storage.source.Digest;
import java.util.List;
import java.util.stream.IntStream;

/** A table or query in another store, cut into ranges as an export cuts it. */
public final class SourceTable {
  private record StoredPlan(int version, SplitPlan plan) {}

  private final ExportJob job;
  private final ExportedTable feed;
  private final String key;
  private final PackedRows format;
  private final List<String> primaryKey;

  /** Describes the table. The settings are an export's. */
  public SourceTable(Settings settings) {
    job = new ExportJob(settings, this::writerOf);
    if (job.hasPatterns()) {
      throw new FatalException(
          "A load reads one table, not a pattern. If the table's name has a star, put it in double quotes.");
    }
    feed = job.feeds().get(0);
    StoreSettings store = StoreSettings.from(settings);
    key =
        Digest.of(
            List.of(
                    Secrets.hide(store.url()),
                    String.valueOf(store.user()),
                    feed.name(),
                    feed.selection().query(),
                    feed.selection().filter())
                .toString());
    try (Unloader unloader = job.connect()) {
      Relation relation = unloader.describe(feed.selection());
      Projection projection = Projection.of(job, relation, List.of());
      format = new PackedRows(projection.fields(relation, projection.value()));
      primaryKey = relation.hasOwnUniqueKey() ? relation.key() : List.of();
    }
  }

  public List<String> primaryKey() {
    return primaryKey;
  }

  /** Where the plan is kept, without which the ranges' positions mean nothing. */
  public SourceId planId() {
    return new SourceId("plan:" + key, 0);
  }

  public String newPlan() {
    try (Unloader unloader = job.connect()) {
      return StoredJson.write(
          new StoredPlan(RangeInput.VERSION, SplitPlanner.plan(job, unloader, feed)));
    }
  }

  public List<Input> ranges(String planText) {
    StoredPlan stored;
    try {
      stored = StoredJson.read(planText, StoredPlan.class);
      StoredJson.requireVersion(stored.version());
    } catch (IllegalArgumentException e) {
      throw Checkpoint.unknownVersion();
    }
    return IntStream.range(0, stored.plan().ranges())
        .<Input>mapToObj(
            number ->
                new RangeInput(
                    new SourceId("table:" + key, number),
                    job,
                    new KeyRange(feed, stored.plan(), number),
                    format.form()))
        .toList();
  }

  private RowWriter writerOf(Output output) {
    if (!output.fields().equals(format.fields())) {
      throw new FatalException(
          "The columns of " + feed.selection() + " have changed during the load.");
    }
    ByteSink packed = new ByteSink(256);
    return row -> {
      format.pack(row, packed);
      return packed.drain();
    };
  }
}
