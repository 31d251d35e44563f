package io.penstock.exporter;

import io.penstock.exporter.cursor.CounterRestarts;
import io.penstock.exporter.cursor.CursorLimit;
import io.penstock.spi.export.Unloader;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Decides when a range is read, and how far. One thread at a time takes a step. */
final class RangeTask {
  private static final Duration TURN_WAIT = Duration.ofMillis(50);

  /** What the ranges of one table share within an export. */
  record Table(CursorLimit cursorLimit, AtomicInteger unfinishedBounded) {}

  private final ExportJob job;
  private final RunOptions options;
  private final KeyRange range;
  private final Table table;
  private final RangeReader reader;
  private final CounterRestarts restarts;
  private List<String> readThrough = List.of();

  RangeTask(ExportJob job, RunOptions options, KeyRange range, Table table, RangeReader reader) {
    this.job = job;
    this.options = options;
    this.range = range;
    this.table = table;
    this.reader = reader;
    restarts = new CounterRestarts(range, options.howToReset());
    if (!range.plan().follows(range.number())) {
      table.unfinishedBounded().incrementAndGet();
    }
  }

  ExportedTable feed() {
    return range.feed();
  }

  RangePosition position() {
    return reader.position();
  }

  /** Returns the wait before the next step, or nothing if the range is finished. */
  Optional<Duration> step(Unloader unloader, Runnable disconnect) throws InterruptedException {
    return range.plan().follows(range.number())
        ? follow(unloader, disconnect)
        : readBounded(unloader, disconnect);
  }

  private Optional<Duration> readBounded(Unloader unloader, Runnable disconnect)
      throws InterruptedException {
    if (job.mode == Mode.BULK && reader.position().done()) {
      reader.rewind();
    }
    Duration wait = job.mode.hasCursor() ? table.cursorLimit().settleOnce(unloader) : Duration.ZERO;
    if (!wait.isZero() || !reader.read(unloader, range.plan().upper(range.number()), disconnect)) {
      return Optional.of(wait);
    }
    if (job.mode == Mode.BULK) {
      return Optional.of(job.settings.pollInterval());
    }
    table.unfinishedBounded().decrementAndGet();
    return Optional.empty();
  }

  private Optional<Duration> follow(Unloader unloader, Runnable disconnect)
      throws InterruptedException {
    // An update moves a row into this range. Its new version must not overtake the old one.
    if (job.mode.hasTime() && table.unfinishedBounded().get() > 0) {
      return Optional.of(TURN_WAIT);
    }
    Duration wait = table.cursorLimit().settle(unloader);
    if (!wait.isZero()) {
      return Optional.of(wait);
    }
    List<String> limit = table.cursorLimit().limit();
    if (!job.mode.hasTime()) {
      restarts.check(unloader, limit, reader.position());
    }
    if (!limit.isEmpty() && !limit.equals(readThrough)) {
      if (!reader.read(unloader, limit, disconnect)) {
        return Optional.of(Duration.ZERO);
      }
      readThrough = limit;
    }
    table.cursorLimit().renew();
    return options.keepsFollowing() ? Optional.of(job.settings.pollInterval()) : Optional.empty();
  }
}
