package io.penstock.exporter.log;

import io.penstock.exporter.ExportActivity;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportMetrics;
import io.penstock.exporter.RunOptions;
import io.penstock.exporter.event.EventSettings;
import io.penstock.exporter.record.BatchQueue;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogPosition;
import io.penstock.spi.log.LogStream;
import io.penstock.spi.log.LogStream.Step;
import io.penstock.spi.log.LogTable;
import io.penstock.spi.log.Slot;
import io.penstock.spi.store.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Turns the stream into batches, and keeps the store informed of what Kafka has stored. Any call
 * throws a {@link CancellationException} once the export is closing.
 */
final class Streaming implements AutoCloseable {
  /** The longest that a record waits for others to fill its batch. */
  private static final long LINGER_NANOS = Duration.ofMillis(20).toNanos();

  private static final long IDLE_NANOS = Duration.ofMillis(5).toNanos();
  private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(50).toNanos();
  private static final long CONFIRM_NANOS = Duration.ofMillis(500).toNanos();
  private static final long SLOT_CHECK_NANOS = Duration.ofSeconds(2).toNanos();
  private static final Duration OFFER_WAIT = Duration.ofMillis(100);

  /** The clock is read once in so many steps. */
  private static final int STEPS_PER_TURN = 64;

  private final RunOptions options;
  private final ChangeLog log;
  private final Outlet outlet;
  private final LogStream stream;
  private final LogPosition from;
  private final ChangeRecords records;
  private final LogChange change = new LogChange();
  private final long heartbeatNanos;
  private final long confirmedAtStart;

  private final ExportJob job;
  private Consumer<LogState> whenStalled = unused -> {};

  /** The tables that are not in the state, but whose topics may have rows all the same. */
  private final Map<TableName, LogTable> removalsOnly = new HashMap<>();

  /** Its position is that of the last batch. */
  private LogState state;

  /** It grows while the stream is quiet, because each look at it costs CPU time. */
  private long pauseNanos = IDLE_NANOS;

  private long handedOverAt = System.nanoTime();
  private long removedPartitionsMet;
  private long confirmAt = handedOverAt;
  private long slotCheckAt = handedOverAt;

  Streaming(ExportJob job, RunOptions options, ChangeLog log, Outlet outlet, LogState start) {
    this.job = job;
    this.options = options;
    this.log = log;
    this.outlet = outlet;
    from = start.position();
    stream = log.stream(from);
    confirmedAtStart = log.slot().map(Slot::confirmed).orElse(0L);
    records = new ChangeRecords(job);
    heartbeatNanos =
        Duration.ofMillis(job.settings.all().getInt(LogSettings.HEARTBEAT_INTERVAL)).toNanos();
    state = start;
    followTables();
  }

  LogState state() {
    return state;
  }

  ExportMetrics metrics() {
    return outlet.metrics;
  }

  /** It grows whenever the stream adds a removed partition to the state. */
  long removedPartitionsMet() {
    return removedPartitionsMet;
  }

  boolean hasReached(long address) {
    return stream.commit() >= address;
  }

  /**
   * Exports the transactions that commit before the address, or stops earlier, perhaps inside one,
   * once the condition is true.
   */
  void readUntil(long address, BooleanSupplier stopsEarly) throws InterruptedException {
    while (!hasReached(address) && !stopsEarly.getAsBoolean()) {
      if (outlet.metrics.timer.call(ExportActivity.READING, () -> readBatch(address))) {
        LockSupport.parkNanos(pauseNanos);
        pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
      }
      if (records.open().size() > 0 || System.nanoTime() - handedOverAt >= heartbeatNanos) {
        flush();
      }
      keepAlive();
    }
    flush();
  }

  /** Sets what to do, given the state after a batch, while that batch has waited long for room. */
  void whenStalled(Consumer<LogState> action) {
    whenStalled = action;
  }

  /** Queues a batch that was not made from the stream. */
  void handOver(LogBatch batch) throws InterruptedException {
    long stallsAt = System.nanoTime() + options.patience().toNanos();
    while (!outlet.queue.offer(batch, OFFER_WAIT)) {
      keepAlive();
      if (System.nanoTime() - stallsAt >= 0) {
        whenStalled.accept(batch.end());
      }
    }
    state = batch.end();
    outlet.queued = state;
    handedOverAt = System.nanoTime();
  }

  /** Has a new state stored without a record, and follows its tables. */
  void moveTo(LogState next) throws InterruptedException {
    if (!next.equals(state)) {
      handOver(new LogBatch().finish(next));
      followTables();
    }
  }

  /** Notes that all tables still have their versions. It is stored with the next batch. */
  void seenAt(long horizon) {
    state = state.seenAt(horizon);
  }

  /** Until the state has these tables, exports those of their changes that can remove a key. */
  void followRemovals(Collection<LogTable> tables) {
    removalsOnly.clear();
    tables.stream()
        .filter(table -> !table.key().isEmpty())
        .forEach(table -> removalsOnly.put(table.name(), table));
    followTables();
  }

  /** Follows the tables of the present state. */
  void followTables() {
    removalsOnly.keySet().removeIf(name -> state.tables().containsKey(name.toString()));
    List<LogStream.Followed> followed = new ArrayList<>();
    // A renamed table is followed under its old name until that is left, so these come first.
    for (LogTable table : removalsOnly.values()) {
      followed.add(new LogStream.Followed(table.id(), table.name(), table.key(), true));
    }
    state
        .tables()
        .forEach(
            (name, table) -> {
              if (table.followed()) {
                TableName parsed = TableName.parse(name);
                // Until a snapshot is finished, a change may be the first that is seen of its row.
                // A plain row replaces all earlier ones.
                boolean wholeRows =
                    state.snapshots().containsKey(name)
                        || !EventSettings.of(job.of(parsed).settings.all()).hasEnvelope();
                followed.add(new LogStream.Followed(table.id(), parsed, table.key(), wholeRows));
              }
            });
    stream.follow(followed);
  }

  /** Announces the end of the run, and waits to be closed. */
  void end() {
    outlet.ended = true;
    while (true) {
      keepAlive();
      LockSupport.parkNanos(OFFER_WAIT.toNanos());
    }
  }

  /** To be called often. The slot's state also shows when the stream has died unnoticed. */
  void keepAlive() {
    outlet.throwIfClosing();
    long now = System.nanoTime();
    if (now - confirmAt >= 0) {
      stream.confirm(storedAddress());
      confirmAt = now + CONFIRM_NANOS;
    }
    if (now - slotCheckAt >= 0) {
      outlet.metrics.watch(
          log.slot()
              .filter(Slot::inUse)
              .orElseThrow(() -> new OutageException("The store has ended the stream of its log")));
      slotCheckAt = now + SLOT_CHECK_NANOS;
    }
  }

  /** At the end of a run, it waits a moment for the slot to reach what has been stored. */
  @Override
  public void close() {
    if (outlet.closing) {
      long address = storedAddress();
      stream.confirm(address);
      long deadline = System.nanoTime() + CONFIRM_NANOS;
      while (System.nanoTime() - deadline < 0
          && log.slot().filter(slot -> slot.confirmed() < address).isPresent()) {
        LockSupport.parkNanos(IDLE_NANOS);
      }
    }
  }

  /** Tells whether it ran out of changes. */
  private boolean readBatch(long address) throws InterruptedException {
    LogBatch batch = records.open();
    long deadline = System.nanoTime() + LINGER_NANOS;
    for (int steps = 1; stream.commit() < address; steps++) {
      if (step() == Step.IDLE) {
        return batch.size() == 0;
      }
      pauseNanos = IDLE_NANOS;
      if (batch.size() >= options.batchRows()
          || batch.weight() >= BatchQueue.BATCH_BYTES
          || (steps % STEPS_PER_TURN == 0 && System.nanoTime() - deadline >= 0)) {
        break;
      }
    }
    return false;
  }

  private Step step() throws InterruptedException {
    long commit = stream.commit();
    long changes = stream.changes();
    try {
      Step step = next();
      if (step == Step.CHANGE && isWanted()) {
        records.add(change, commit, changes, deliveredOfNext(commit, changes));
      }
      return step;
    } catch (FatalException e) {
      // All that came before goes out, so that a remedy starts from exactly this change.
      flushAt(new LogPosition(commit, changes, deliveredOfNext(commit, changes)));
      throw e;
    }
  }

  private boolean isWanted() {
    return removalsOnly.isEmpty()
        || change.beforeHolds() != LogChange.Before.NONE
        || change.kind() == LogChange.Kind.TRUNCATE
        || !removalsOnly.containsKey(change.table().selection().table());
  }

  private Step next() {
    try {
      return stream.next(change);
    } catch (BadRowException e) {
      throw ChangeRecords.cannotExport(
          change,
          e.explanation(),
          "Fix any rows that still have such a value. Then leave the table out for one run and add it again, so that it starts over");
    }
  }

  private void flush() throws InterruptedException {
    flushAt(position());
  }

  private void flushAt(LogPosition position) throws InterruptedException {
    stream
        .takeRemovedPartitions()
        .forEach(
            (table, partition) -> {
              state = state.afterRemoval(table, partition);
              removedPartitionsMet++;
            });
    LogState end = state.at(position);
    if (!end.equals(outlet.queued)) {
      handOver(records.take(end));
    }
  }

  private LogPosition position() {
    return new LogPosition(
        stream.commit(), stream.changes(), deliveredOfNext(stream.commit(), stream.changes()));
  }

  private int deliveredOfNext(long commit, long changes) {
    return commit == from.commit() && changes == from.changes() ? from.records() : 0;
  }

  /** It is 0 if nothing is known. Older servers would move the slot back. */
  private long storedAddress() {
    LogState stored = outlet.stored;
    long address = stored.position().commit();
    return stored.history().equals(state.history()) && address >= confirmedAtStart ? address : 0;
  }
}
