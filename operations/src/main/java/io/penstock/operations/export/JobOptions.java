package io.penstock.operations.export;

import org.jspecify.annotations.Nullable;

/**
 * How a job is run, beside the settings of its export.
 *
 * @param partitions of a topic that is created; null for the brokers' default
 * @param rowsPerSecond 0 for no limit
 */
public record JobOptions(
    String name,
    String stateTopic,
    @Nullable Integer partitions,
    int rowsPerSecond,
    boolean follow,
    boolean consistent,
    boolean restart) {
  public static final String USUAL_STATE_TOPIC = "penstock-export-state";

  /** A plain snapshot at full speed. */
  public static JobOptions snapshot(String name, int partitions) {
    return new JobOptions(name, USUAL_STATE_TOPIC, partitions, 0, false, false, false);
  }
}
