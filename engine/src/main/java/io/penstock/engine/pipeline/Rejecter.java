package io.penstock.engine.pipeline;

import io.penstock.engine.bind.Target;
import io.penstock.engine.job.ForeignKeyWaits;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.Rejection;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Decides whether a message that the store has refused is rejected, and reports rejections. */
final class Rejecter {
  /** The most retries after a concurrent key conflict. A real duplicate uses them all. */
  private static final int MAX_KEY_CONFLICTS = 8;

  private final Batch batch;
  private final DeadLetters deadLetters;
  private final FaultScope scope;
  private final ForeignKeyWaits foreignKeyWaits;

  /** The span's messages with a dead letter, which they do not get again if the span is split. */
  private final Set<Message> reported = Collections.newSetFromMap(new IdentityHashMap<>());

  /** How often each of the span's messages has met a conflict of keys. */
  private final IdentityHashMap<Message, Integer> keyConflicts = new IdentityHashMap<>();

  Rejecter(
      Batch batch, DeadLetters deadLetters, FaultScope scope, ForeignKeyWaits foreignKeyWaits) {
    this.batch = batch;
    this.deadLetters = deadLetters;
    this.scope = scope;
    this.foreignKeyWaits = foreignKeyWaits;
  }

  /** The verdict on a fault that the error budget does not cover. */
  static Verdict stop(Reason fault, String objection) {
    return new Verdict.Stop(new FatalException(fault.map(why -> why + ". " + objection)));
  }

  void startSpan() {
    reported.clear();
    keyConflicts.clear();
    scope.startSpan();
  }

  /** Notes that these tables have taken rows, so their faults do not hit every message. */
  void loaded(Set<TableName> tables) {
    scope.loaded(tables);
  }

  /** Judges the refusal of a block of one message, given the messages after it. */
  Verdict judge(ParsedBlock block, BadRowException refusal, List<Message> later) {
    if (mayHaveLostKeyRace(block, refusal)) {
      return Verdict.RETRY;
    }
    if (refusal.conflict() == Conflict.REFERENCE
        && block.targets.stream().anyMatch(this::mayRecheckOwnRow)) {
      return Verdict.RETRY_AFTER_COMMIT;
    }
    Message message = block.messages.get(0);
    TableName table = block.targets.size() == 1 ? block.targets.iterator().next().name() : null;
    Rejection rejection = new Rejection(message, table, refusal);
    return switch (scope.judge(block, refusal, later)) {
      case TRY_AGAIN -> Verdict.RETRY;
      case ALL_MESSAGES -> new Verdict.Stop(generalFault(rejection));
      case ONE_MESSAGE -> reject(rejection, refusal);
    };
  }

  void report(Rejection rejection) {
    if (reported.add(rejection.message())) {
      deadLetters.post(rejection);
    }
  }

  private Verdict reject(Rejection rejection, BadRowException refusal) {
    if (refusal.conflict() == Conflict.REFERENCE
        && foreignKeyWaits.postpones(rejection.message())) {
      return new Verdict.Wait(
          Reason.of("%s; it waits for its parent to arrive", rejection.describe()));
    }
    String objection = batch.objectionTo(1, 0);
    if (objection != null) {
      String advice =
          refusal.conflict() == Conflict.REFERENCE ? foreignKeyWaits.advice() + " " : "";
      return stop(rejection.describe(), advice + objection);
    }
    report(rejection);
    batch.skip(rejection.message());
    return Verdict.PASSED;
  }

  private static FatalException generalFault(Rejection rejection) {
    Reason reason =
        Reason.of(
            "%s. The error may affect every record, because no other record has loaded"
                + " into the table, so this one was not rejected",
            rejection.describe());
    return new FatalException(Reason.of("%s. Fix the table's trigger or expression.", reason));
  }

  /**
   * The winner has committed by the time of the refusal, so the next try finds its row; but another
   * of the message's rows may lose then.
   */
  private boolean mayHaveLostKeyRace(ParsedBlock single, BadRowException refusal) {
    return refusal.conflict() == Conflict.KEY
        && single.targets.stream().anyMatch(target -> target.path() == Target.Path.CHANGES)
        && keyConflicts.merge(single.messages.get(0), 1, Integer::sum)
            <= Math.min(single.rows + 1, MAX_KEY_CONFLICTS);
  }

  /** A stored row that has no parent can be updated once in each transaction. */
  private boolean mayRecheckOwnRow(Target target) {
    return batch.hasWritten(target.name())
        && target.rules().writes().changesRows()
        && Objects.requireNonNull(target.table()).traits().has(TableTraits.Trait.RECHECKS_OWN_ROWS);
  }
}
