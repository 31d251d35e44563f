package io.penstock.connector.source;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.log.LogBatch;
import io.penstock.exporter.log.LogSettings;
import io.penstock.exporter.log.LogState;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.LogReader;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** The state of a log export as Connect's source offset. There is only one source partition. */
final class LogOffsets {
  /** It does not name the slot, so that a change of slot is seen as the gap that it is. */
  static final Map<String, String> PARTITION = new SourceOffsets.Partition(Map.of("mode", "log"));

  /** Connect reads one offset in thousands, so each is spelled out only when it is asked for. */
  private static final class LazyOffset extends AbstractMap<String, Object> {
    private final IntFunction<LogState> states;
    private final int record;

    LazyOffset(IntFunction<LogState> states, int record) {
      this.states = states;
      this.record = record;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return states.apply(record).toMap().entrySet();
    }
  }

  private LogOffsets() {}

  static LogReader reader(ExportJob job) {
    String connector = job.settings.all().originalsStrings().getOrDefault("name", "");
    return LogSettings.reader(job.settings, connector, SourceOffsets.HOW_TO_RESET);
  }

  static boolean isPartition(@Nullable Map<String, ?> partition) {
    return PARTITION.equals(partition);
  }

  static Map<String, Object> offset(LogBatch batch, int record) {
    return new LazyOffset(batch.states(), record);
  }

  static Map<String, Object> offset(LogState state) {
    return new LazyOffset(record -> state, 0);
  }

  static LogState read(OffsetStorageReader offsets) {
    Map<String, Object> offset = offsets.offset(PARTITION);
    try {
      return offset == null ? LogState.NONE : LogState.fromMap(offset);
    } catch (IllegalArgumentException e) {
      throw new FatalException(
          "Cannot use the stored position in the log: %s. To export everything again, %s."
              .formatted(e.getMessage(), SourceOffsets.HOW_TO_RESET));
    }
  }
}
