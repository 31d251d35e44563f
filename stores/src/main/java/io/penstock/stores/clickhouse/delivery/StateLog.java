package io.penstock.stores.clickhouse.delivery;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.http.RequestBody;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One writer's view of its sources, and its appends to the state table. A writer appends its intent
 * and then looks for a newer claim; a successor appends its claim and then reads. So either the
 * writer stops before it inserts, or the successor knows of the intent.
 */
public final class StateLog {
  /** No restore or failover is this quick. */
  private static final Duration MAX_UNCHECKED_PAUSE = Duration.ofSeconds(1);

  private record Append(SourceId source, LogVersion version, long nanoTime) {}

  private final @Nullable StateTable table;
  private final Duration lease;
  private final Map<SourceId, SourceState> states = new HashMap<>();
  private LogVersion claim = new LogVersion(0, 0, 0);
  private LogVersion latest = claim;
  private Set<SourceId> intended = Set.of();
  private long confirmedAt;
  private @Nullable Append lastAppend;

  /** With no table, as for at-least-once delivery, the states last only as long as this object. */
  public StateLog(@Nullable StateTable table, Duration lease) {
    this.table = table;
    this.lease = lease;
  }

  boolean isDurable() {
    return table != null;
  }

  /** Fences earlier writers of these sources, and returns the states of all that have one. */
  Map<SourceId, SourceState> claim(Collection<SourceId> sources) {
    StateTable stored = Objects.requireNonNull(table);
    claim = LogVersion.claimAfter(stored.highestEpoch());
    latest = claim;
    stored.appendClaim(sources, claim);
    lastAppend = new Append(sources.iterator().next(), claim, System.nanoTime());
    if (claim.epoch() == 1) {
      stored.requireVisible();
    }
    states.clear();
    states.putAll(stored.states());
    return Map.copyOf(states);
  }

  long epoch() {
    return claim.epoch();
  }

  SourceState stateOf(SourceId source) {
    return states.getOrDefault(source, SourceState.EMPTY);
  }

  public long nextVersion() {
    return states.values().stream().mapToLong(SourceState::nextVersion).max().orElse(0);
  }

  String newIntentId() {
    latest = latest.next();
    return latest.toString();
  }

  /**
   * Appends states. A fenced writer's are harmless, as all that its successor appends outranks
   * them.
   */
  void append(Map<SourceId, SourceState> changed) {
    if (lastAppend != null
        && System.nanoTime() - lastAppend.nanoTime() > MAX_UNCHECKED_PAUSE.toNanos()) {
      requireLastAppend();
    }
    append(changed, Map.of());
  }

  /** Appends intents, with any rows that they pool, and returns only if they may be inserted. */
  void intend(
      Map<SourceId, SourceState> intents, Map<SourceId, Map<TableName, RequestBody>> pooled) {
    requireLastAppend();
    append(intents, pooled);
    intended = Set.copyOf(intents.keySet());
    confirm();
  }

  /**
   * Stops a writer that was slow or frozen after its intent, if it has a successor by now. That one
   * may have repeated the insert so long ago that the table no longer knows the token.
   */
  void requireRecentIntent() {
    if (isLeaseOver()) {
      confirm();
    }
    if (isLeaseOver()) {
      throw new OutageException("An insert was held up for more than " + lease.toMillis() + " ms");
    }
  }

  /**
   * Closes the intents of pools that lack a member. If a pool was carried out, a fenced adopter's
   * late append has brought the intent back, and the state that closed it counts. Otherwise the
   * missing source had a successor who never saw the pool, whose writer so inserted nothing.
   */
  void closeBrokenPools(Collection<SourceId> sources) {
    if (sources.isEmpty()) {
      return;
    }
    Map<SourceId, SharedInsertOutcome> closures = Objects.requireNonNull(table).closures();
    Map<SourceId, SourceState> closed = new HashMap<>();
    for (SourceId source : sources) {
      SourceState open = stateOf(source);
      SharedInsertOutcome closure = closures.get(source);
      closed.put(
          source, closure != null && closure.closes(open) ? closure.state() : open.withoutIntent());
    }
    // No fence was checked, so this must not displace a closure that another writer needs.
    write(closed, Map.of(), Map.of());
  }

  /**
   * No connection breaks when the server is restored, and the copy may hold this writer's claim. A
   * further append would then put the position past rows that are gone.
   */
  private void requireLastAppend() {
    Append last = lastAppend;
    if (table != null && last != null && !table.reaches(last.source(), last.version())) {
      throw new OutageException(
          "The state table has lost the last state of " + last.source() + ", as after a restore");
    }
  }

  private boolean isLeaseOver() {
    return System.nanoTime() - confirmedAt > lease.toNanos();
  }

  private void confirm() {
    confirmedAt = System.nanoTime();
    if (table != null && !table.heldBy(claim).containsAll(intended)) {
      throw new OutageException("Another writer has claimed one of " + intended);
    }
  }

  private void append(
      Map<SourceId, SourceState> changed, Map<SourceId, Map<TableName, RequestBody>> pooled) {
    Map<SourceId, SharedInsertOutcome> closures = new HashMap<>();
    changed.forEach(
        (source, state) -> {
          Intent open = stateOf(source).intent();
          if (open != null && open.pooled() && state.intent() == null) {
            closures.put(source, new SharedInsertOutcome(open.id(), state));
          }
        });
    write(changed, pooled, closures);
  }

  private void write(
      Map<SourceId, SourceState> changed,
      Map<SourceId, Map<TableName, RequestBody>> pooled,
      Map<SourceId, SharedInsertOutcome> closures) {
    if (table != null && !changed.isEmpty()) {
      latest = latest.next();
      table.appendStates(changed, pooled, closures, latest);
      lastAppend = new Append(changed.keySet().iterator().next(), latest, System.nanoTime());
    }
    states.putAll(changed);
  }
}
