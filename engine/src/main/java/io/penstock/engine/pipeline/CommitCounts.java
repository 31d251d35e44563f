package io.penstock.engine.pipeline;

import io.penstock.spi.metrics.Commit;
import io.penstock.spi.metrics.Counts;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.Set;

/** What one transaction will have done if it commits. */
public final class CommitCounts {
  private long rows;
  private long rejected;
  private long warnings;
  private long inputBytes;
  private long encodedBytes;
  private long oldestTimestamp = Long.MAX_VALUE;

  void sent(Packet packet) {
    encodedBytes += packet.size();
  }

  /** Counts a block whose messages are all loaded or rejected. */
  void passed(ParsedBlock block) {
    rows += block.rows;
    rejected += block.rejections.size();
    warnings += block.warnings;
    inputBytes += block.valueBytes;
    for (ParsedBlock.SourceRange range : block.ranges.values()) {
      if (range.firstTimestamp != null) {
        oldestTimestamp = Math.min(oldestTimestamp, range.firstTimestamp);
      }
    }
  }

  /** Counts a message that the store has refused. */
  public long rejected() {
    return rejected;
  }

  public long warnings() {
    return warnings;
  }

  public void refused() {
    rejected++;
  }

  /** Forgets the packets of a transaction that was given up. */
  void unsent() {
    encodedBytes = 0;
  }

  Commit committed(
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
