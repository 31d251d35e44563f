package io.penstock.engine.pipeline;

import io.penstock.spi.failure.PenstockException;
import io.penstock.spi.failure.Reason;
import java.util.OptionalInt;

/** What came of a span that was sent, and so what the {@link Committer} does next. */
sealed interface Verdict {
  Verdict PASSED = new Passed();
  Verdict RETRY = new Retry(false);
  Verdict RETRY_AFTER_COMMIT = new Retry(true);

  /** Each of its messages is loaded or rejected. */
  record Passed() implements Verdict {}

  /** It is undone, and is sent again whole: a table, its rows or the way to write it changed. */
  record Retry(boolean needsCommit) implements Verdict {}

  /**
   * It is undone, and the fault lies with one of several messages.
   *
   * @param rowsBeforeFault where the store thinks that the fault is
   */
  record Split(OptionalInt rowsBeforeFault) implements Verdict {}

  /** It is undone, and its one message waits for a parent row, which another source may bring. */
  record Wait(Reason reason) implements Verdict {}

  /** It is undone, and the pipeline must end once the spans before it are committed. */
  record Stop(PenstockException cause) implements Verdict {}
}
