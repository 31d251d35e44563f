package io.penstock.stores.clickhouse;

import io.penstock.spi.offset.OffsetRange;
import io.penstock.spi.offset.SourceId;
import io.penstock.stores.clickhouse.delivery.SharedInsert;
import io.penstock.stores.clickhouse.delivery.StateLog;
import io.penstock.stores.clickhouse.http.ClickHouseHttp;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives out the default versions of upserts and deletes, so that the change that is loaded last
 * wins, as in a store with transactions. Offsets alone would not do: those of two partitions, of a
 * re-created topic or of two files do not compare.
 *
 * <p>A range's versions are its offsets, shifted to begin at the server's time in nanoseconds. They
 * also begin above all versions that the state table knows of, in case that clock goes back.
 */
public final class VersionClock {
  /** Keys move to partitions that were added, and those have the higher numbers. */
  private static final Comparator<OffsetRange> OLDEST_FIRST =
      Comparator.comparing(OffsetRange::source, SharedInsert.ORDER);

  private final ClickHouseHttp http;
  private final StateLog stateLog;

  VersionClock(ClickHouseHttp http, StateLog stateLog) {
    this.http = http;
    this.stateLog = stateLog;
  }

  /** What to add to the offsets of each range. */
  public Map<SourceId, Long> shiftsFor(List<OffsetRange> ranges) {
    Map<SourceId, Long> shifts = new HashMap<>();
    long next = ranges.isEmpty() ? 0 : Math.max(now(), stateLog.nextVersion());
    for (OffsetRange range : ranges.stream().sorted(OLDEST_FIRST).toList()) {
      shifts.put(range.source(), next - range.from());
      next += range.to().next() - range.from();
    }
    return shifts;
  }

  private long now() {
    return http.query("SELECT toUnixTimestamp64Nano(now64(9)) AS now").get(0).path("now").asLong();
  }
}
