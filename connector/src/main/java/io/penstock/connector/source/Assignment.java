package io.penstock.connector.source;

import io.penstock.connector.monitor.Monitoring;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.SplitPlanner;
import io.penstock.exporter.StoredJson;
import io.penstock.spi.store.TableName;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * Deals ranges to tasks. The connector proposes a plan for each table, the same to all tasks, but a
 * plan in the stored offsets always wins: older tasks may commit after the connector has looked.
 */
public final class Assignment {

  private static final String TASKS = "penstock.tasks";
  private static final String TABLES = "penstock.tables";
  private static final String PLANS = "penstock.plans";

  private final ExportJob job;
  private final List<ExportedTable> feeds;
  private final List<SplitPlan> plans;

  /** A table that the connector found in the catalog, which may differ when a task looks. */
  private record Found(String name, boolean withoutHeirs, String topic) {}

  private Assignment(ExportJob job, List<ExportedTable> feeds, List<SplitPlan> plans) {
    this.job = job;
    this.feeds = feeds;
    this.plans = plans;
  }

  /** The plans that Connect's offsets hold. */
  static Map<ExportedTable, SplitPlan> storedPlans(
      List<ExportedTable> feeds, OffsetStorageReader offsets) {
    Map<ExportedTable, SplitPlan> plans = new HashMap<>();
    SourceOffsets.read(offsets, feeds)
        .forEach(
            (feed, stored) -> {
              if (stored.plan() != null) {
                plans.put(feed, stored.plan());
              }
            });
    return plans;
  }

  /** It connects to the store only for tables that have no plan yet. */
  static Assignment propose(
      ExportJob job, List<ExportedTable> feeds, Map<ExportedTable, SplitPlan> stored) {
    Map<ExportedTable, SplitPlan> plans = new HashMap<>(stored);
    plans.putAll(
        SplitPlanner.plan(job, feeds.stream().filter(feed -> !stored.containsKey(feed)).toList()));
    return new Assignment(
        job, feeds, feeds.stream().map(feed -> Objects.requireNonNull(plans.get(feed))).toList());
  }

  List<ExportedTable> feeds() {
    return feeds;
  }

  public List<Map<String, String>> taskConfigs(Map<String, String> properties, int maxTasks) {
    int useful =
        IntStream.range(0, plans.size())
            .map(feed -> slot(job.of(feeds.get(feed)), feed, plans.get(feed).ranges() - 1) + 1)
            .max()
            .orElseThrow();
    int tasks = Math.min(maxTasks, useful);
    Map<String, String> shared = new HashMap<>(properties);
    shared.putAll(Map.of(TASKS, "" + tasks, PLANS, encode(plans)));
    if (job.needsCatalog()) {
      shared.put(
          TABLES,
          encode(
              feeds.stream()
                  .map(
                      feed -> new Found(feed.name(), feed.selection().withoutHeirs(), feed.topic()))
                  .toList()));
    }
    List<Map<String, String>> configs = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Map<String, String> config = new HashMap<>(shared);
      config.put(Monitoring.TASK, "" + task);
      configs.add(config);
    }
    return configs;
  }

  /** The ranges of the task that has this configuration, and where each resumes. */
  static Map<KeyRange, RangePosition> ofTask(
      ExportJob job, Map<String, String> config, OffsetStorageReader offsets) {
    int task = Integer.parseInt(config.get(Monitoring.TASK));
    int tasks = Integer.parseInt(config.get(TASKS));
    SplitPlan[] proposed = decode(Objects.requireNonNull(config.get(PLANS)), SplitPlan[].class);
    List<ExportedTable> feeds =
        config.containsKey(TABLES)
            ? Stream.of(decode(config.get(TABLES), Found[].class))
                .map(
                    table ->
                        job.feed(
                            TableName.parse(table.name()), table.withoutHeirs(), table.topic()))
                .toList()
            : job.feeds();
    Map<ExportedTable, SourceOffsets.Stored> all = SourceOffsets.read(offsets, feeds);
    Map<KeyRange, RangePosition> ranges = new LinkedHashMap<>();
    for (int index = 0; index < proposed.length; index++) {
      ExportedTable feed = feeds.get(index);
      SourceOffsets.Stored stored = Objects.requireNonNull(all.get(feed));
      SplitPlan plan = Objects.requireNonNullElse(stored.plan(), proposed[index]);
      for (int range = 0; range < plan.ranges(); range++) {
        if (slot(job.of(feed), index, range) % tasks == task) {
          ranges.put(
              new KeyRange(feed, plan, range),
              stored.positions().getOrDefault(range, RangePosition.START));
        }
      }
    }
    return ranges;
  }

  /** Names and values from the store must not be taken for Connect's ${provider:...} references. */
  private static String encode(Object value) {
    return Base64.getEncoder()
        .encodeToString(StoredJson.write(value).getBytes(StandardCharsets.UTF_8));
  }

  private static <T> T decode(String text, Class<T> type) {
    return StoredJson.read(
        new String(Base64.getDecoder().decode(text), StandardCharsets.UTF_8), type);
  }

  /** With a time cursor one task takes the whole table, to keep the versions of a row in order. */
  private static int slot(ExportJob job, int feed, int range) {
    return job.mode().hasTime() ? feed : feed + range;
  }
}
