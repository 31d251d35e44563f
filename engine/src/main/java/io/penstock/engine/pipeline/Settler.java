package io.penstock.engine.pipeline;

import io.penstock.engine.bind.Target;
import io.penstock.engine.change.ChangePlan;
import io.penstock.engine.job.ErrorBudget;
import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.engine.job.Rejection;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.TableName;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings a span that has been sent to the point where each of its messages is either loaded or
 * rejected. If the store refuses the span, its messages are parsed and sent again in ever smaller
 * ranges, in order, so the result is that of loading them one by one.
 */
final class Settler {

  /** Each costs a try to a message that really breaks a unique key. */
  private static final int MOST_LOST_RACES = 8;

  private enum Verdict {
    PASSED,
    /** A table, its rows or the way to write it changed, so the same messages are tried again. */
    OUTDATED,
    /** The fault lies with one of several messages. */
    SPLIT
  }

  private final LoadJob job;
  private final Store store;
  private final Catalog catalog;
  private final Batch batch;
  private final OffsetLedger ledger;
  private final DeadLetters deadLetters;
  private final ErrorBudget budget;
  private final BlockParser parser;
  private final InsertTrials trials;
  private final TableProvider tables;
  private final FaultScope scope;

  /** Tables described since the span ended: nothing is rejected on an older description. */
  private final Set<TableName> freshTables = new HashSet<>();

  /** The span's messages with a dead letter, which they do not get again if the span is split. */
  private final Set<Message> reported = Collections.newSetFromMap(new IdentityHashMap<>());

  /** How often each of the span's messages has met a conflict of keys. */
  private final IdentityHashMap<Message, Integer> keyConflicts = new IdentityHashMap<>();

  /** What the store said of the range that was judged last. */
  private OptionalInt rowsBeforeFault = OptionalInt.empty();

  /** The messages of a refused span that follow the range that is being judged. */
  private List<Message> laterMessages = List.of();

  Settler(
      LoadJob job,
      Store store,
      Catalog catalog,
      Batch batch,
      OffsetLedger ledger,
      DeadLetters deadLetters,
      ErrorBudget budget) {
    this.job = job;
    this.store = store;
    this.catalog = catalog;
    this.batch = batch;
    this.ledger = ledger;
    this.deadLetters = deadLetters;
    this.budget = budget;
    this.parser = new BlockParser(job, catalog);
    this.trials = new InsertTrials(catalog);
    this.tables = new TableProvider(job, store, catalog, batch, parser);
    this.scope = new FaultScope(parser, batch);
  }

  void settle(List<ParsedBlock> span) throws InterruptedException {
    startSpan();
    Verdict verdict = judge(span, false);
    if (verdict == Verdict.PASSED) {
      job.confidence.passed(span.stream().mapToLong(block -> block.size).sum());
      return;
    }
    if (span.stream().anyMatch(ParsedBlock::isForgotten)) {
      throw reread();
    }
    job.confidence.refused();
    List<Message> messages = span.stream().flatMap(block -> block.messages.stream()).toList();
    if (verdict == Verdict.SPLIT) {
      bisect(messages);
    } else {
      loadInRanges(messages, new BadRowSearch(messages.size()));
    }
  }

  /** Loads a stretch as one span. If it is in doubt, only the store's refusal lets it be split. */
  void replay(List<Message> messages, boolean inDoubt) throws InterruptedException {
    startSpan();
    Verdict verdict;
    do {
      ParsedBlock range = parse(messages);
      batch.send(range);
      verdict = judge(List.of(range), inDoubt);
    } while (verdict == Verdict.OUTDATED);
    if (verdict == Verdict.SPLIT) {
      bisect(messages);
    }
  }

  /** Parses without using the connection, which may be busy with a span. */
  ParsedBlock parseIfCatalogSuffices(List<Message> messages) {
    return parser.parseIfCatalogSuffices(messages);
  }

  /** Commits what is settled, and ends the pipeline for want of messages that it has forgotten. */
  RereadException reread() throws InterruptedException {
    job.confidence.refused();
    batch.commit();
    return new RereadException();
  }

  /** Parses between spans, describing, creating or widening tables as the messages need. */
  ParsedBlock parse(List<Message> messages) throws InterruptedException {
    return tables.parse(messages);
  }

  private void bisect(List<Message> messages) throws InterruptedException {
    BadRowSearch search = new BadRowSearch(messages.size());
    search.refused(rowsBeforeFault);
    job.metrics().timesheet().run(Activity.BISECTING, () -> loadInRanges(messages, search));
  }

  private void loadInRanges(List<Message> messages, BadRowSearch search)
      throws InterruptedException {
    while (!search.isDone()) {
      ParsedBlock range = parse(messages.subList(search.from(), search.to()));
      laterMessages = messages.subList(search.to(), messages.size());
      batch.send(range);
      Verdict verdict = judge(List.of(range), false);
      if (verdict == Verdict.SPLIT) {
        search.refused(rowsBeforeFault);
      } else if (verdict == Verdict.PASSED) {
        search.settled();
        if (batch.isDue()) {
          batch.commit();
        }
      }
    }
  }

  private Verdict judge(List<ParsedBlock> span, boolean inDoubt) throws InterruptedException {
    boolean single = span.size() == 1 && span.get(0).messages.size() == 1;
    boolean commitsEachSpan = !batch.transaction().hasSavepoints();
    ChangePlan changes = batch.takeChanges();
    boolean overtaken = trials.endOvertaking(span, changes);
    rowsBeforeFault = OptionalInt.empty();
    Verdict verdict;
    try {
      Set<TableName> mostlyNew = overtaken ? Set.of() : changes.send(batch::sendPacket);
      batch.transaction().settle();
      verdict = judgeTaken(span, single || inDoubt);
      if (verdict == Verdict.PASSED) {
        trials.passed(span, mostlyNew);
      }
    } catch (BadRowException refusal) {
      rowsBeforeFault = refusal.rowsBefore();
      batch.discardSpan();
      if (overtaken || trials.endAll(span)) {
        verdict = Verdict.OUTDATED;
      } else {
        verdict = single ? judgeRefused(span.get(0), refusal) : Verdict.SPLIT;
      }
    }
    if (verdict == Verdict.PASSED && commitsEachSpan) {
      batch.commit();
    }
    return verdict;
  }

  private Verdict judgeTaken(List<ParsedBlock> span, boolean indivisible)
      throws InterruptedException {
    List<Rejection> rejections = span.stream().flatMap(b -> b.rejections.stream()).toList();
    long warnings = span.stream().mapToLong(block -> block.warnings).sum();
    Set<TableName> written =
        span.stream().flatMap(block -> block.writtenTables().stream()).collect(Collectors.toSet());
    // Binary rows carry no types, so rows encoded before an ALTER could have been misread.
    written.stream().filter(name -> !batch.verifiedTables().contains(name)).forEach(this::refresh);
    rejections.stream().map(Rejection::table).filter(Objects::nonNull).forEach(this::ensureFresh);
    if (!span.stream().allMatch(catalog::isCurrent)) {
      batch.discardSpan();
      return Verdict.OUTDATED;
    }
    String objection = budget.objection(batch.tally(), rejections.size(), warnings);
    if (objection != null) {
      batch.discardSpan();
      if (indivisible) {
        stopAt(span.get(0), rejections.isEmpty() ? null : rejections.get(0), objection);
      }
      return Verdict.SPLIT;
    }
    if (batch.transaction().holdsPacketsBack()) {
      // Whoever repeats the write may find these messages good, and their rows would be dropped.
      rejections.forEach(this::report);
      batch.write(span);
    }
    batch.verifiedTables().addAll(written);
    scope.loaded(written);
    rejections.forEach(this::report);
    span.forEach(block -> block.firstWarnings.forEach(job.metrics().warnings()::tell));
    span.forEach(ledger::pass);
    span.forEach(batch.tally()::passed);
    return Verdict.PASSED;
  }

  private Verdict judgeRefused(ParsedBlock block, BadRowException refusal)
      throws InterruptedException {
    Message message = block.messages.get(0);
    block.targets.forEach(target -> ensureFresh(target.name()));
    if (!catalog.isCurrent(block) || earnsAnotherTry(block, refusal)) {
      return Verdict.OUTDATED;
    }
    TableName table = block.targets.size() == 1 ? block.targets.iterator().next().name() : null;
    Rejection rejection = new Rejection(message, table, refusal);
    FaultScope.Finding finding = scope.judge(block, refusal, laterMessages);
    if (finding == FaultScope.Finding.TRY_AGAIN) {
      return Verdict.OUTDATED;
    }
    if (finding == FaultScope.Finding.ALL_MESSAGES) {
      batch.commit();
      Reason reason =
          Reason.of(
              "%s. No other record shows that the fault is this record's alone, so none is rejected",
              rejection.describe());
      throw refusal.doubt() == Doubt.LIKELY_OUTAGE
          ? new OutageException(reason, null)
          : new FatalException(Reason.of("%s. Fix the table's trigger or expression.", reason));
    }
    if (refusal.conflict() == Conflict.REFERENCE && job.referenceWaits().postpones(message)) {
      batch.commit();
      throw new OutageException(
          Reason.of("%s; it waits for other partitions to catch up", rejection.describe()), null);
    }
    String objection = budget.objection(batch.tally(), 1, 0);
    if (objection != null) {
      stopAt(block, rejection, objection);
    }
    report(rejection);
    ledger.pass(message, Set.of());
    batch.tally().refused();
    return Verdict.PASSED;
  }

  /**
   * A change may have lost a race for its key. The winner has committed by the time of the refusal,
   * so the next try finds its row; but another of the message's rows may lose then.
   */
  private boolean earnsAnotherTry(ParsedBlock single, BadRowException refusal) {
    return refusal.conflict() == Conflict.KEY
        && single.targets.stream().anyMatch(target -> target.path() == Target.Path.CHANGES)
        && keyConflicts.merge(single.messages.get(0), 1, Integer::sum)
            <= Math.min(single.rows + 1, MOST_LOST_RACES);
  }

  /** Commits all that came before the block's one message, and fails. */
  private void stopAt(ParsedBlock single, @Nullable Rejection rejection, String objection)
      throws InterruptedException {
    batch.commit();
    Reason fault = rejection != null ? rejection.describe() : Reason.plain(firstWarningOf(single));
    throw new FatalException(fault.map(why -> why + ". " + objection));
  }

  private static String firstWarningOf(ParsedBlock block) {
    Map.Entry<Warning, String> first = block.firstWarnings.entrySet().iterator().next();
    return first.getKey().describe(first.getValue());
  }

  private void startSpan() {
    freshTables.clear();
    reported.clear();
    keyConflicts.clear();
    laterMessages = List.of();
    scope.startSpan();
    tables.startSpan();
  }

  private void report(Rejection rejection) {
    if (reported.add(rejection.message())) {
      deadLetters.post(rejection);
    }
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
