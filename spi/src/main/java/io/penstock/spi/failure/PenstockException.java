package io.penstock.spi.failure;

import org.jspecify.annotations.Nullable;

/** A failure whose message holds no record's values, so that it can be logged. */
public abstract sealed class PenstockException extends RuntimeException
    permits BadRowException, FatalException, OutageException {
  private final Reason explanation;

  PenstockException(Reason explanation, @Nullable Throwable cause, boolean hasStackTrace) {
    super(explanation.redacted(), cause, hasStackTrace, hasStackTrace);
    this.explanation = explanation;
  }

  /** The message, both with and without values. */
  public Reason explanation() {
    return explanation;
  }
}
