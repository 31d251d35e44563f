package io.penstock.engine.pipeline;

import io.penstock.engine.job.Message;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.store.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a doubtful refusal is the fault of one message or would hit all, by whether the
 * same tables take other messages of the span.
 */
final class FaultScope {
  private static final int MAX_PROBES = 32;

  /** So many other messages that fail alike outweigh what the error's code suggests. */
  private static final int FAILURES_OF_A_GENERAL_FAULT = 2;

  enum Finding {
    ONE_MESSAGE,
    /**
     * Another message has loaded. The fault may have ended meanwhile, so this one is tried again.
     */
    TRY_AGAIN,
    ALL_MESSAGES
  }

  private final BlockParser parser;
  private final Batch batch;

  /** The tables that have taken rows since the span was refused. */
  private final Set<TableName> workingTables = new HashSet<>();

  FaultScope(BlockParser parser, Batch batch) {
    this.parser = parser;
    this.batch = batch;
  }

  void startSpan() {
    workingTables.clear();
  }

  void loaded(Set<TableName> tables) {
    workingTables.addAll(tables);
  }

  /** Judges the refusal of a block of one message, given the messages after it. */
  Finding judge(ParsedBlock refused, BadRowException refusal, List<Message> later) {
    Set<TableName> tables = refused.writtenTables();
    if (refusal.doubt() == Doubt.NONE || workingTables.containsAll(tables)) {
      return Finding.ONE_MESSAGE;
    }
    int failedAlike = 0;
    int probes = Math.min(later.size(), MAX_PROBES);
    for (int i = 0; i < probes; i++) {
      // They are spread out, since bad messages tend to come in runs.
      Message message = later.get((int) ((i + 1L) * later.size() / probes) - 1);
      ParsedBlock probe = parser.parseIfCatalogSuffices(List.of(message));
      if (probe.isParsed && probe.writtenTables().containsAll(tables)) {
        BadRowException other = tryAndUndo(probe);
        if (other == null) {
          loaded(tables);
          return Finding.TRY_AGAIN;
        }
        failedAlike += other.reason().redacted().equals(refusal.reason().redacted()) ? 1 : 0;
      }
    }
    return refusal.doubt() == Doubt.LIKELY_ROW && failedAlike < FAILURES_OF_A_GENERAL_FAULT
        ? Finding.ONE_MESSAGE
        : Finding.ALL_MESSAGES;
  }

  private @Nullable BadRowException tryAndUndo(ParsedBlock probe) {
    BadRowException refusal = null;
    try {
      batch.send(probe);
      batch.takeChanges().send(batch::sendPacket);
      batch.transaction().settle();
    } catch (BadRowException e) {
      refusal = e;
    }
    batch.discardSpan();
    return refusal;
  }
}
