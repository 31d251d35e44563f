package io.penstock.benchmarks.export;

import io.penstock.benchmarks.MeasuredProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Tables in a store that hold the same rows, numbered from 0.
 *
 * @param connection the settings that reach the store
 */
public record ExportInput(
    Map<String, String> connection,
    List<String> tables,
    int rowsPerTable,
    Map<MeasuredProcess, Supplier<Duration>> cpuClocks) {
  public static final String TOPIC_PREFIX = "exported.";

  long rows() {
    return (long) rowsPerTable * tables.size();
  }

  List<String> topics() {
    return tables.stream().map(table -> TOPIC_PREFIX + table).toList();
  }

  /** What tells any contender to export these tables, with its own settings on top. */
  public Map<String, String> settings(Map<String, String> own) {
    Map<String, String> settings = new HashMap<>(connection);
    settings.put("table.whitelist", String.join(",", tables));
    settings.put("topic.prefix", TOPIC_PREFIX);
    settings.putAll(own);
    return settings;
  }
}
