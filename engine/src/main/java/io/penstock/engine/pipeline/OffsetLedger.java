package io.penstock.engine.pipeline;

import io.penstock.engine.job.Message;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.spi.store.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Each source's state as last committed, and as the open transaction will leave it. */
final class OffsetLedger {
  private final Map<SourceId, Claim> committed = new HashMap<>();
  private final Map<SourceId, Claim> pending = new HashMap<>();

  OffsetLedger(Collection<Claim> claims) {
    claims.forEach(claim -> committed.put(claim.source(), claim));
  }

  Map<SourceId, Claim> committed() {
    return Map.copyOf(committed);
  }

  /** Moves past a block whose messages are all loaded or rejected. */
  void pass(ParsedBlock block) {
    block.ranges.values().forEach(r -> pass(r.last, r.tables));
  }

  void pass(Message last, Set<TableName> loadedInto) {
    SourceId source = last.source();
    Claim before = pending.getOrDefault(source, committedClaim(source));
    Set<TableName> tables = before.tables();
    if (!tables.containsAll(loadedInto)) {
      tables = new HashSet<>(tables);
      tables.addAll(loadedInto);
    }
    pending.put(
        source,
        new Claim(source, before.epoch(), positionAfter(last), tables, List.of(), before.ahead()));
  }

  static SourcePosition positionAfter(Message last) {
    return new SourcePosition(last.offset() + 1, last.fingerprint());
  }

  List<OffsetAdvance> advances() {
    return pending.values().stream()
        .map(claim -> new OffsetAdvance(committedClaim(claim.source()), claim))
        .toList();
  }

  /**
   * Fails if the store has lost a commit. A position that is ahead is a successor's, and claiming
   * it back would only fence that one.
   */
  void requireStillStored(Map<SourceId, SourcePosition> stored) {
    for (Claim claim : committed.values()) {
      if (claim.isAheadOf(stored)) {
        throw new OutageException(
            "The store has lost the last commit of "
                + claim.source()
                + ", as after a restore or a failover");
      }
    }
  }

  void markCommitted() {
    committed.putAll(pending);
    pending.clear();
  }

  private Claim committedClaim(SourceId source) {
    return Objects.requireNonNull(committed.get(source));
  }
}
