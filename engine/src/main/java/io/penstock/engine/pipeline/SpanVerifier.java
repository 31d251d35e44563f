package io.penstock.engine.pipeline;

import io.penstock.engine.change.ChangePlan;
import io.penstock.engine.change.Refusal;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.Rejection;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Ends a span and decides whether it stays: the store must have taken it, its tables must be as
 * they were when it was encoded, and its rejections must be tolerable. Otherwise it is undone.
 */
final class SpanVerifier {
  private final LoadJob job;
  private final Store store;
  private final Catalog catalog;
  private final Batch batch;
  private final Rejecter rejecter;
  private final InsertTrials trials;

  /** Tables described since the span ended: nothing is rejected on an older description. */
  private final Set<TableName> freshTables = new HashSet<>();

  SpanVerifier(LoadJob job, Store store, Catalog catalog, Batch batch, Rejecter rejecter) {
    this.job = job;
    this.store = store;
    this.catalog = catalog;
    this.batch = batch;
    this.rejecter = rejecter;
    this.trials = new InsertTrials(catalog);
  }

  /** Forgets what was learned while the previous span, or its ranges, were verified. */
  void startSpan() {
    freshTables.clear();
    rejecter.startSpan();
  }

  /**
   * Verifies blocks that have been sent.
   *
   * @param inDoubt whether only the store's refusal lets them be split
   * @param later if they are a range of a refused span, its messages after them
   */
  Verdict verify(List<ParsedBlock> span, boolean inDoubt, List<Message> later)
      throws InterruptedException {
    boolean single = span.size() == 1 && span.get(0).messages.size() == 1;
    ChangePlan changes = batch.takeChanges();
    boolean overtaken = trials.endOvertaking(span, changes);
    try {
      List<Refusal> refusals = overtaken || single ? List.of() : screen(changes);
      // A dead letter needs its message.
      boolean isLost = refusals.stream().anyMatch(one -> span.get(one.block()).isForgotten());
      if (!overtaken && !isLost) {
        changes.send(batch::sendPacket);
      }
      batch.transaction().settle();
      if (isLost) {
        batch.discardSpan();
        return Verdict.RETRY;
      }
      Set<TableName> mostlyNew = changes.mostlyNew();
      for (Refusal refusal : refusals) {
        span.get(refusal.block()).reject(refusal);
        mostlyNew.remove(refusal.table());
      }
      Verdict verdict = verifyTaken(span, changes, single || inDoubt);
      if (verdict instanceof Verdict.Passed) {
        trials.passed(span, mostlyNew);
      }
      return verdict;
    } catch (BadRowException refusal) {
      batch.discardSpan();
      boolean isWorthScreening =
          span.stream().mapToInt(block -> block.size).sum() >= ChangePlan.MIN_ROWS_TO_SCREEN
              && batch.objectionTo(1, 0) == null;
      if (trials.refused(span, refusal, isWorthScreening) || overtaken) {
        return Verdict.RETRY;
      }
      if (batch.isStoreFull()) {
        return Verdict.RETRY_AFTER_COMMIT;
      }
      if (!single) {
        return new Verdict.Split(refusal.rowsBefore());
      }
      ParsedBlock block = span.get(0);
      block.targets.forEach(target -> ensureFresh(target.name()));
      return catalog.isCurrent(block) ? rejecter.judge(block, refusal, later) : Verdict.RETRY;
    }
  }

  private List<Refusal> screen(ChangePlan changes) {
    List<Refusal> refusals =
        changes.screen(batch.transaction(), trials::isSuspect, job.referenceWaits().isEnabled());
    if (!refusals.isEmpty()) {
      job.retention.refused();
      refusals.stream().map(Refusal::table).distinct().forEach(trials::suspect);
    }
    return refusals;
  }

  private Verdict verifyTaken(List<ParsedBlock> span, ChangePlan changes, boolean indivisible)
      throws InterruptedException {
    List<Rejection> rejections =
        span.stream()
            .flatMap(
                b ->
                    b.rejections.stream()
                        .sorted(Comparator.comparingLong(r -> r.message().offset())))
            .toList();
    Set<TableName> written =
        span.stream()
            .flatMap(block -> block.writtenTables().stream())
            .collect(Collectors.toCollection(HashSet::new));
    // Only a write keeps a table from being altered until the commit.
    written.removeIf(changes::refusesAll);
    // Binary rows carry no types, so rows encoded before an ALTER could have been misread.
    written.stream().filter(name -> !batch.hasWritten(name)).forEach(this::refresh);
    rejections.stream().map(Rejection::table).filter(Objects::nonNull).forEach(this::ensureFresh);
    if (!span.stream().allMatch(catalog::isCurrent)) {
      batch.discardSpan();
      return Verdict.RETRY;
    }
    long warnings = span.stream().mapToLong(block -> block.warnings).sum();
    String objection = batch.objectionTo(rejections.size(), warnings);
    if (objection != null) {
      batch.discardSpan();
      return indivisible
          ? Rejecter.stop(firstFault(span.get(0), rejections), objection)
          : new Verdict.Split(OptionalInt.empty());
    }
    // Dead letters go first: whoever repeats a deferred write may find these messages good, and
    // their rows would be dropped.
    rejections.forEach(rejecter::report);
    batch.keep(span, written);
    rejecter.loaded(written);
    return Verdict.PASSED;
  }

  private static Reason firstFault(ParsedBlock block, List<Rejection> rejections) {
    if (!rejections.isEmpty()) {
      return rejections.get(0).describe();
    }
    Map.Entry<Warning, String> first = block.firstWarnings.entrySet().iterator().next();
    return Reason.plain(first.getKey().describe(first.getValue()));
  }

  private void ensureFresh(TableName table) {
    if (!freshTables.contains(table)) {
      refresh(table);
    }
  }

  private void refresh(TableName table) {
    catalog.refresh(store, table);
    freshTables.add(table);
  }
}
