package io.penstock.cli.demo.cluster;

/** A local server did not start, or did not do what was asked of it. */
public class StackException extends RuntimeException {
  public StackException(String message) {
    super(message);
  }

  public StackException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
