package io.penstock.engine.pipeline;

import io.penstock.engine.job.LoadJob;
import io.penstock.engine.job.Message;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The only class that commits. It brings each span to the point where all its messages are loaded
 * or rejected, by acting on the {@link Verdict}s of its helpers. A refused span is parsed and sent
 * again in ever smaller ranges, in order, so the result is that of loading its messages one by one.
 */
final class Committer {
  static final Reason MESSAGES_DROPPED = Reason.plain("A batch was refused or its table changed");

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

  /** Returns why the span's sources must be read again, or null once it is settled. */
  @Nullable Reason settle(List<ParsedBlock> span) throws InterruptedException {
    startSpan();
    Verdict verdict = verify(span, false, List.of());
    if (verdict instanceof Verdict.Passed) {
      job.retention.passed(span.stream().mapToLong(block -> block.size).sum());
      return null;
    }
    if (span.stream().anyMatch(ParsedBlock::isForgotten)) {
      return MESSAGES_DROPPED;
    }
    job.retention.refused();
    return loadAgain(span.stream().flatMap(block -> block.messages.stream()).toList(), verdict);
  }

  /**
   * Loads messages as one span, and returns as {@link #settle} does. If it is in doubt, only the
   * store's refusal lets it be split.
   */
  @Nullable Reason replay(List<Message> messages, boolean inDoubt) throws InterruptedException {
    startSpan();
    Verdict verdict;
    do {
      verdict = load(messages, inDoubt, List.of());
    } while (verdict instanceof Verdict.Retry);
    return verdict instanceof Verdict.Passed ? null : loadAgain(messages, verdict);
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

  private @Nullable Reason loadAgain(List<Message> messages, Verdict verdict)
      throws InterruptedException {
    BadRowSearch search = new BadRowSearch(messages.size());
    if (verdict instanceof Verdict.Split split) {
      search.refused(split.rowsBeforeFault());
      verdict =
          job.metrics().timer().call(Activity.BISECTING, () -> loadInRanges(messages, search));
    } else if (verdict instanceof Verdict.Retry) {
      verdict = loadInRanges(messages, search);
    }
    return verdict instanceof Verdict.Wait wait ? wait.reason() : null;
  }

  /** Returns once all have passed, or one of them must wait. */
  private Verdict loadInRanges(List<Message> messages, BadRowSearch search)
      throws InterruptedException {
    while (!search.isDone()) {
      List<Message> later = messages.subList(search.to(), messages.size());
      Verdict verdict = load(messages.subList(search.from(), search.to()), false, later);
      if (verdict instanceof Verdict.Wait) {
        return verdict;
      }
      if (verdict instanceof Verdict.Split split) {
        search.refused(split.rowsBeforeFault());
      } else if (verdict instanceof Verdict.Passed) {
        search.settled();
        if (batch.isDue()) {
          commit();
        }
      }
    }
    return Verdict.PASSED;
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
    if ((verdict instanceof Verdict.Passed && commitsEachSpan)
        || (verdict instanceof Verdict.Retry retry && retry.needsCommit())) {
      commit();
    }
    return verdict;
  }

  private void startSpan() {
    verifier.startSpan();
    schemas.startSpan();
  }
}
