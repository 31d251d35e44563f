package io.penstock.engine.pipeline;

/** Ends a pipeline that needs messages which it no longer holds. A new one may start at once. */
public final class RereadException extends RuntimeException {
  RereadException() {
    super("A batch was refused or its table changed, so its records are read again");
  }
}
