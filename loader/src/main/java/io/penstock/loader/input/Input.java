package io.penstock.loader.input;

import io.penstock.engine.job.Message;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.offset.SourcePosition;
import io.penstock.storage.source.Pipe;
import io.penstock.storage.source.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Records in a fixed order, with a position of their own in the store. */
public interface Input {
  /** How readily it gives its records. */
  enum Pace {
    /** One reader keeps a pipeline busy. */
    FAST,
    COMPRESSED,
    REMOTE,
    /** It can be read only once, and its writer waits until it is. */
    PIPE
  }

  /** Takes records in order. It may wait, and throws to end the reading. */
  interface Outlet {
    void take(List<Message> records) throws IOException;
  }

  /**
   * One reading.
   *
   * @param claim what the store has of it
   * @param readers how many threads it may use
   * @param mayBeNew whether a finished source that has changed counts as a new one
   */
  record Turn(Claim claim, int readers, boolean mayBeNew, LoadContext context, Outlet outlet) {
    public Turn into(Outlet other) {
      return new Turn(claim, readers, mayBeNew, context, other);
    }
  }

  SourceId id();

  /** For messages. */
  String name();

  Pace pace();

  default boolean isPipe() {
    return pace() == Pace.PIPE;
  }

  /** Null unless it {@linkplain #isPipe is one}. */
  default @Nullable Pipe pipe() {
    return null;
  }

  /** The bytes that reading takes, or a negative number if that is not known. */
  default long size() {
    return SourceFile.UNKNOWN;
  }

  /** Whether an earlier load came to its end. */
  boolean isFinished(SourcePosition stored);

  /** Whether that end is known to be its end still. */
  default boolean isLoaded(SourcePosition stored) throws IOException {
    return isFinished(stored);
  }

  /** How far the position is, as in "through line 7". */
  String describe(SourcePosition stored);

  /** Hands over the records that follow the claim's position. */
  void read(Turn turn) throws IOException;

  /** Hands over no more than so many of them. */
  default void readFirst(long records, Turn turn) throws IOException {
    AtomicLong left = new AtomicLong(records);
    try {
      read(
          turn.into(
              batch -> {
                turn.outlet().take(batch.subList(0, (int) Math.min(batch.size(), left.get())));
                if (left.addAndGet(-batch.size()) <= 0) {
                  throw new Enough();
                }
              }));
    } catch (Enough e) {
      // That is how a reading ends early.
    }
  }

  /** What an outlet may throw to end {@link #readFirst} sooner. */
  final class Enough extends RuntimeException {
    public Enough() {
      super(null, null, false, false);
    }
  }
}
