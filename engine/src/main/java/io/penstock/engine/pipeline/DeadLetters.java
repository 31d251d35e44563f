package io.penstock.engine.pipeline;

import io.penstock.engine.job.Message;
import io.penstock.engine.job.Rejection;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.metrics.Activity;
import io.penstock.spi.metrics.ActivityTimer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.errors.ApiException;

/** The sender's rejections whose reports have not been acknowledged yet. */
final class DeadLetters {
  private static final long HEARTBEAT_MILLIS = 200;

  private final SenderMailbox mailbox;
  private final ActivityTimer<Activity> timer;
  private final Deque<SenderMailbox.Letter> unacknowledged = new ArrayDeque<>();
  private long heldBytes;

  DeadLetters(SenderMailbox mailbox, ActivityTimer<Activity> timer) {
    this.timer = timer;
    this.mailbox = mailbox;
  }

  void post(Rejection rejection) {
    unacknowledged.add(mailbox.post(rejection));
    heldBytes += rejection.message().heldBytes();
  }

  /** Waits for acknowledgements, oldest first, until no more than so many bytes are outstanding. */
  void awaitDownTo(long bytes) throws InterruptedException {
    while (heldBytes > bytes) {
      timer.run(Activity.AWAITING_DEAD_LETTERS, this::acknowledgeOldest);
    }
  }

  boolean areAcknowledged() {
    return unacknowledged.isEmpty();
  }

  void awaitAll() throws InterruptedException {
    while (!unacknowledged.isEmpty()) {
      timer.run(Activity.AWAITING_DEAD_LETTERS, this::acknowledgeOldest);
    }
  }

  private void acknowledgeOldest() throws InterruptedException {
    SenderMailbox.Letter letter = unacknowledged.remove();
    Message message = letter.rejection().message();
    try {
      await(await(letter.reported()).acknowledgement());
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      // The producer's errors name sizes and topics, but never a value.
      Reason why =
          cause instanceof ApiException ? Reason.plain(cause.toString()) : Reason.from(cause);
      throw new FatalException(
          why.map(
              text ->
                  message.place()
                      + " was rejected, but its dead letter could not be written. "
                      + text),
          cause);
    }
    heldBytes -= message.heldBytes();
  }

  private <T> T await(Future<T> future) throws InterruptedException, ExecutionException {
    while (true) {
      try {
        return future.get(HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException stillWaiting) {
        mailbox.beat();
      }
    }
  }
}
