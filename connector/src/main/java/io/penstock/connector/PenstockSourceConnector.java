package io.penstock.connector;

import io.penstock.connector.source.Assignment;
import io.penstock.connector.source.Planning;
import io.penstock.connector.source.SourceOffsets;
import io.penstock.connector.source.SourceSettings;
import io.penstock.connector.source.SourceValidation;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.Mode;
import io.penstock.spi.export.Unloader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.jspecify.annotations.Nullable;

/** Exports tables, views and queries to topics. */
public final class PenstockSourceConnector extends SourceConnector {
  private volatile Map<String, String> properties = Map.of();

  /** Null in {@code mode=log}. */
  private volatile @Nullable Planning planning;

  @Override
  public String version() {
    return Version.CURRENT;
  }

  @Override
  public ConfigDef config() {
    return SourceSettings.definition();
  }

  @Override
  public Config validate(Map<String, String> submitted) {
    return SourceValidation.validate(submitted);
  }

  /** It depends on the tables' keys and cursors, so the store is asked. */
  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> submitted) {
    try {
      ExportJob job = new ExportJob(SourceSettings.parse(submitted));
      try (Unloader unloader = job.connect()) {
        return job.tables(unloader).stream().allMatch(feed -> job.isExactlyOnce(unloader, feed))
            ? ExactlyOnceSupport.SUPPORTED
            : ExactlyOnceSupport.UNSUPPORTED;
      }
    } catch (RuntimeException e) {
      throw Failures.forConnect(e);
    }
  }

  /** There are no tasks until the tables are planned, which takes a store that answers. */
  @Override
  public void start(Map<String, String> submitted) {
    properties = new HashMap<>(submitted);
    try {
      ExportJob job = new ExportJob(SourceSettings.parse(submitted));
      if (job.mode() == Mode.LOG) {
        planning = null;
        return;
      }
      Planning started = new Planning(job, context().offsetStorageReader());
      planning = started;
      started.awaitBriefly(
          context()::requestTaskReconfiguration,
          failure -> context().raiseError(Failures.forConnect(failure)));
    } catch (RuntimeException e) {
      throw Failures.forConnect(e);
    }
  }

  @Override
  public Class<? extends Task> taskClass() {
    return PenstockSourceTask.class;
  }

  @Override
  public List<Map<String, String>> taskConfigs(int maxTasks) {
    Planning planned = planning;
    if (planned == null) {
      // A log is one stream, and its task finds the tables.
      return List.of(properties);
    }
    Assignment assignment = planned.assignment();
    return assignment == null ? List.of() : assignment.taskConfigs(properties, maxTasks);
  }

  /** Connect holds the only copy, and rewrites it by itself. */
  @Override
  public boolean alterOffsets(
      Map<String, String> submitted, Map<Map<String, ?>, Map<String, ?>> offsets) {
    try {
      SourceOffsets.checkEdits(offsets);
      return true;
    } catch (RuntimeException e) {
      throw Failures.forConnect(e);
    }
  }

  @Override
  public void stop() {
    if (planning != null) {
      planning.close();
    }
  }
}
