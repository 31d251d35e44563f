package io.penstock.cli.load.input;

import io.penstock.cli.load.source.Digest;
import io.penstock.core.bytes.ByteSink;
import io.penstock.core.config.Settings;
import io.penstock.core.export.Relation;
import io.penstock.core.export.Unloader;
import io.penstock.core.failure.FatalException;
import io.penstock.core.failure.Secrets;
import io.penstock.core.format.Output;
import io.penstock.core.format.RowWriter;
import io.penstock.core.store.SourceId;
import io.penstock.core.store.StoreSettings;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.Feed;
import io.penstock.exporter.Plan;
import io.penstock.exporter.Planner;
import io.penstock.exporter.Range;
import io.penstock.exporter.StoredJson;
import java.util.List;
import java.util.stream.IntStream;

/** A table or query in another store, cut into ranges as an export cuts it. */
public final class SourceTable {
  private record StoredPlan(int version, Plan plan) {}

  private final ExportJob job;
  private final Feed feed;
  private final String key;
  private final PackedRows format;
  private final List<String> primaryKey;

  /** Describes the table. The settings are an export's. */
  public SourceTable(Settings settings) {
    job = new ExportJob(settings, this::writerOf);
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
      format = new PackedRows(relation.fields());
      boolean isRealKey =
          relation.keyIsUnique() && relation.key().stream().noneMatch(relation.hidden()::contains);
      primaryKey = isRealKey ? relation.key() : List.of();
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
          new StoredPlan(RangeInput.VERSION, Planner.plan(job, unloader, feed)));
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
                    new Range(feed, stored.plan(), number),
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
