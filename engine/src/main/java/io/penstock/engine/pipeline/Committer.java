package io.penstock.engine.pipeline;

import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.spi.metrics.Activity;
import java.util.List;
import java.util.Optional;

/**
 * The only class that commits. It brings each span to the point where all its messages are loaded
 * or rejected, by acting on the {@link Verdict}s of its helpers. A refused span is parsed and sent
 * again in ever smaller ranges, in order, so the result is that of loading its messages one by one.
 */
final class Committer {
  private final LoadJob job;
  private final Batch batch;
  private final SchemaEvolver schemas;
  private final SpanVerifier verifier;

  Committer(LoadJob job, Batch batch, SchemaEvolver schemas, SpanVerifier verifier) {
    this.job = job;
    this.batch = batch;
    this.schemas = schemas;
    this.verifier = verifier;
  }

  /** Commits the spans that have been settled. */
  void commit() throws InterruptedException {
    batch.commit();
  }

  /** Returns false if the span is undone and cannot be sent again, as its messages were dropped. */
  boolean settle(List<ParsedBlock> span) throws InterruptedException {
    startSpan();
    Verdict verdict = verify(span, false, List.of());
    if (verdict instanceof Verdict.Passed) {
      job.retention.passed(span.stream().mapToLong(block -> block.size).sum());
      return true;
    }
    if (span.stream().anyMatch(ParsedBlock::isForgotten)) {
      return false;
    }
    job.retention.refused();
    List<Message> messages = span.stream().flatMap(block -> block.messages.stream()).toList();
    if (verdict instanceof Verdict.Split split) {
      isolateBadRows(messages, split);
    } else {
      loadInRanges(messages, new BadRowSearch(messages.size()));
    }
    return true;
  }

  /** Loads messages as one span. If it is in doubt, only the store's refusal lets it be split. */
  void replay(List<Message> messages, boolean inDoubt) throws InterruptedException {
    startSpan();
    Verdict verdict;
    do {
      verdict = load(messages, inDoubt, List.of());
    } while (verdict instanceof Verdict.Retry);
    if (verdict instanceof Verdict.Split split) {
      isolateBadRows(messages, split);
    }
  }

  /** Parses between spans, describing, creating or altering tables as the messages need. */
  ParsedBlock parse(List<Message> messages) throws InterruptedException {
    while (true) {
      Optional<ParsedBlock> parsed = schemas.parse(messages);
      if (parsed.isPresent()) {
        return parsed.get();
      }
      commit();
    }
  }

  private void isolateBadRows(List<Message> messages, Verdict.Split split)
      throws InterruptedException {
    BadRowSearch search = new BadRowSearch(messages.size());
    search.refused(split.rowsBeforeFault());
    job.metrics().timer().run(Activity.BISECTING, () -> loadInRanges(messages, search));
  }

  private void loadInRanges(List<Message> messages, BadRowSearch search)
      throws InterruptedException {
    while (!search.isDone()) {
      List<Message> later = messages.subList(search.to(), messages.size());
      Verdict verdict = load(messages.subList(search.from(), search.to()), false, later);
      if (verdict instanceof Verdict.Split split) {
        search.refused(split.rowsBeforeFault());
      } else if (verdict instanceof Verdict.Passed) {
        search.settled();
        if (batch.isDue()) {
          commit();
        }
      }
    }
  }

  private Verdict load(List<Message> messages, boolean inDoubt, List<Message> later)
      throws InterruptedException {
    ParsedBlock block = parse(messages);
    batch.send(block);
    return verify(List.of(block), inDoubt, later);
  }

  private Verdict verify(List<ParsedBlock> span, boolean inDoubt, List<Message> later)
      throws InterruptedException {
    boolean commitsEachSpan = !batch.hasSavepoints();
    Verdict verdict = verifier.verify(span, inDoubt, later);
    if (verdict instanceof Verdict.Stop stop) {
      commit();
      throw stop.cause();
    }
    if (verdict instanceof Verdict.Passed && commitsEachSpan) {
      commit();
    }
    return verdict;
  }

  private void startSpan() {
    verifier.startSpan();
    schemas.startSpan();
  }
}
