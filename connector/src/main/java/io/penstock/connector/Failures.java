package io.penstock.connector;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.PenstockException;
import io.penstock.spi.failure.Redaction;
import org.apache.kafka.connect.errors.ConnectException;

/** Words a failure for Connect's logs and status. */
final class Failures {
  private Failures() {}

  static ConnectException forConnect(RuntimeException failure, Redaction redaction) {
    String message = describe(failure, redaction);
    if (!message.equals(describe(failure, Redaction.SHOW_VALUES))) {
      message += " (To see the hidden details, set %s=true.)".formatted(Redaction.SETTING);
    }
    return wrap(message, failure, redaction);
  }

  /** For a failure that came before any record was read. */
  static ConnectException forConnect(RuntimeException failure) {
    return wrap(describe(failure, Redaction.HIDE_VALUES), failure, Redaction.HIDE_VALUES);
  }

  private static String describe(RuntimeException failure, Redaction redaction) {
    return redaction.show(
        failure instanceof FatalException fatal ? fatal.withSettingNamed() : failure);
  }

  private static ConnectException wrap(
      String message, RuntimeException failure, Redaction redaction) {
    Throwable trace = redaction.trace(failure);
    if (!(failure instanceof PenstockException)) {
      return new ConnectException(message, trace);
    }
    // As a cause, our own exception would repeat the message in the task's status.
    ConnectException replacement = new ConnectException(message, trace.getCause());
    replacement.setStackTrace(trace.getStackTrace());
    return replacement;
  }
}
