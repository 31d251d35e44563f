package io.penstock.connector.source;

import io.penstock.connector.monitor.Monitoring;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.KeyRange;
import io.penstock.exporter.RangePosition;
import io.penstock.exporter.SplitPlan;
import io.penstock.exporter.SplitPlanner;
import io.penstock.exporter.StoredJson;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * Deals ranges to tasks. The connector proposes a plan for each table, the same to all tasks, but a
 * plan in the stored offsets always wins: older tasks may commit after the connector has looked.
 */
public final class Assignment {

  private static final String TASKS = "penstock.tasks";
  private static final String PLANS = "penstock.plans";

  private final ExportJob job;
  private final List<SplitPlan> plans;

  private Assignment(ExportJob job, List<SplitPlan> plans) {
    this.job = job;
    this.plans = plans;
  }

  /** The plans that Connect's offsets hold. */
  static Map<ExportedTable, SplitPlan> storedPlans(ExportJob job, OffsetStorageReader offsets) {
    Map<ExportedTable, SplitPlan> plans = new HashMap<>();
    SourceOffsets.read(offsets, job.feeds())
        .forEach(
            (feed, stored) -> {
              if (stored.plan() != null) {
                plans.put(feed, stored.plan());
              }
            });
    return plans;
  }

  /** It connects to the store only for tables that have no plan yet. */
  static Assignment propose(ExportJob job, Map<ExportedTable, SplitPlan> stored) {
    Map<ExportedTable, SplitPlan> plans = new HashMap<>(stored);
    plans.putAll(
        SplitPlanner.plan(
            job, job.feeds().stream().filter(feed -> !stored.containsKey(feed)).toList()));
    return new Assignment(
        job, job.feeds().stream().map(feed -> Objects.requireNonNull(plans.get(feed))).toList());
  }

  public List<Map<String, String>> taskConfigs(Map<String, String> properties, int maxTasks) {
    int useful =
        IntStream.range(0, plans.size())
            .map(feed -> slot(job, feed, plans.get(feed).ranges() - 1) + 1)
            .max()
            .orElseThrow();
    int tasks = Math.min(maxTasks, useful);
    // Plans hold values from the table, which Connect must not take for ${provider:...} references.
    String encoded =
        Base64.getEncoder()
            .encodeToString(StoredJson.write(plans).getBytes(StandardCharsets.UTF_8));
    List<Map<String, String>> configs = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Map<String, String> config = new HashMap<>(properties);
      config.putAll(Map.of(Monitoring.TASK, "" + task, TASKS, "" + tasks, PLANS, encoded));
      configs.add(config);
    }
    return configs;
  }

  /** The ranges of the task that has this configuration, and where each resumes. */
  static Map<KeyRange, RangePosition> ofTask(
      ExportJob job, Map<String, String> config, OffsetStorageReader offsets) {
    int task = Integer.parseInt(config.get(Monitoring.TASK));
    int tasks = Integer.parseInt(config.get(TASKS));
    byte[] json = Base64.getDecoder().decode(config.get(PLANS));
    SplitPlan[] proposed =
        StoredJson.read(new String(json, StandardCharsets.UTF_8), SplitPlan[].class);
    Map<ExportedTable, SourceOffsets.Stored> all = SourceOffsets.read(offsets, job.feeds());
    Map<KeyRange, RangePosition> ranges = new LinkedHashMap<>();
    for (int index = 0; index < proposed.length; index++) {
      ExportedTable feed = job.feeds().get(index);
      SourceOffsets.Stored stored = Objects.requireNonNull(all.get(feed));
      SplitPlan plan = Objects.requireNonNullElse(stored.plan(), proposed[index]);
      for (int range = 0; range < plan.ranges(); range++) {
        if (slot(job, index, range) % tasks == task) {
          ranges.put(
              new KeyRange(feed, plan, range),
              stored.positions().getOrDefault(range, RangePosition.START));
        }
      }
    }
    return ranges;
  }

  /** With a time cursor one task takes the whole table, to keep the versions of a row in order. */
  private static int slot(ExportJob job, int feed, int range) {
    return job.mode().hasTime() ? feed : feed + range;
  }
}
