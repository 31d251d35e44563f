package io.penstock.connector;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Redaction;
import org.apache.kafka.connect.errors.ConnectException;

/** Words a failure for Connect's logs and status. */
final class Failures {
  private Failures() {}

  static ConnectException forConnect(RuntimeException failure, Redaction redaction) {
    String message = redaction.show(failure);
    if (failure instanceof FatalException fatal && fatal.setting() != null) {
      message = fatal.setting() + ": " + message;
    }
    return new ConnectException(message, redaction.trace(failure));
  }

  /** For a failure that came before any record was read. */
  static ConnectException forConnect(RuntimeException failure) {
    return forConnect(failure, Redaction.HIDE_VALUES);
  }
}
