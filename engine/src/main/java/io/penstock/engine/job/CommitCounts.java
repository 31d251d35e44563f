package io.penstock.engine.job;

import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.Counts;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one transaction will have done if it commits. */
public final class CommitCounts {
  private long rows;
  private long rejected;
  private long warnings;
  private long inputBytes;
  private long encodedBytes;
  private long oldestTimestamp = Long.MAX_VALUE;

  public void sent(Packet packet) {
    encodedBytes += packet.size();
  }

  /** Counts messages that are all loaded or rejected. */
  public void passed(long newRows, int newRejections, long newWarnings, long valueBytes) {
    rows += newRows;
    rejected += newRejections;
    warnings += newWarnings;
    inputBytes += valueBytes;
  }

  public void noteTimestamp(@Nullable Long timestamp) {
    if (timestamp != null) {
      oldestTimestamp = Math.min(oldestTimestamp, timestamp);
    }
  }

  public long rejected() {
    return rejected;
  }

  public long warnings() {
    return warnings;
  }

  /** Counts a message that the store has refused. */
  public void refused() {
    rejected++;
  }

  /** Forgets the packets of a transaction that was given up. */
  public void unsent() {
    encodedBytes = 0;
  }

  public Commit committed(
      Duration duration, Duration latency, Set<TableName> tables, OptionalLong compressedBytes) {
    Instant now = Instant.now();
    Duration delay =
        oldestTimestamp == Long.MAX_VALUE
            ? null
            : Duration.ofMillis(Math.max(0, now.toEpochMilli() - oldestTimestamp));
    Counts counts =
        new Counts(
            rows,
            rejected,
            warnings,
            inputBytes,
            encodedBytes,
            compressedBytes.orElse(encodedBytes));
    return new Commit(now, duration, latency, delay, Set.copyOf(tables), counts);
  }
}
