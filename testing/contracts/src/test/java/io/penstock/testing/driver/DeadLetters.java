package io.penstock.testing.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.sink.SinkRecord;

/** A dead-letter topic whose acknowledgements the test can hold back. */
public final class DeadLetters {
  /** A reported record, and the message of the exception that came with it. */
  public record Letter(SinkRecord record, String reason) {
    public long offset() {
      return record.originalKafkaOffset();
    }
  }

  private final List<Letter> letters = new ArrayList<>();
  private CompletableFuture<Void> acknowledgement = CompletableFuture.completedFuture(null);
  private int maxValueBytes = Integer.MAX_VALUE;

  /** The producer refuses longer values at once, as it does those above its request size. */
  public synchronized void limitValuesTo(int bytes) {
    maxValueBytes = bytes;
  }

  /**
   * Letters written from now on are acknowledged, or lost, when the test completes the returned
   * future. Those written after that are acknowledged at once.
   */
  public synchronized CompletableFuture<Void> hold() {
    acknowledgement = new CompletableFuture<>();
    return acknowledgement;
  }

  public synchronized List<Letter> all() {
    return List.copyOf(letters);
  }

  public List<Long> offsets() {
    return all().stream().map(Letter::offset).toList();
  }

  public List<String> reasons() {
    return all().stream().map(Letter::reason).toList();
  }

  synchronized boolean isTooLarge(SinkRecord record) {
    return record.value() instanceof byte[] value && value.length > maxValueBytes;
  }

  synchronized CompletableFuture<Void> write(SinkRecord record, Throwable error) {
    if (!isTooLarge(record)) {
      letters.add(new Letter(record, error.getMessage()));
    }
    return acknowledgement.isDone()
        ? CompletableFuture.completedFuture(null)
        : acknowledgement.copy();
  }
}
