package io.penstock.connector.sink;

import org.apache.kafka.connect.errors.DataException;

/**
 * The reason for a rejection. With {@code errors.log.enable}, Connect both logs this exception and
 * copies it into the dead letter's headers, so it shows values only to the code that does the
 * latter. It has no stack trace, which would be the same in every dead letter and most of its size.
 */
final class RejectedRecordException extends DataException {
  private static final String DEAD_LETTER_WRITER =
      "org.apache.kafka.connect.runtime.errors.DeadLetterQueueReporter";

  /** Enough to reach it through {@link #printStackTrace}. */
  private static final int MAX_CALLERS = 12;

  private final String logged;
  private final String inDeadLetter;

  RejectedRecordException(String logged, String inDeadLetter) {
    super(logged);
    this.logged = logged;
    this.inDeadLetter = inDeadLetter;
  }

  @Override
  public String getMessage() {
    return !logged.equals(inDeadLetter) && isFillingHeaders() ? inDeadLetter : logged;
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  private static boolean isFillingHeaders() {
    return StackWalker.getInstance()
        .walk(
            callers ->
                callers
                    .limit(MAX_CALLERS)
                    .anyMatch(
                        caller ->
                            caller.getClassName().equals(DEAD_LETTER_WRITER)
                                && caller.getMethodName().equals("populateContextHeaders")));
  }
}
