package io.penstock.spi.failure;

import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.jspecify.annotations.Nullable;

/** Whether a log and a task's status may show the values of records. Neither shows a password. */
public enum Redaction {
  HIDE_VALUES,
  SHOW_VALUES;

  /** Connect's own setting, which both connectors follow. */
  public static final String SETTING = "errors.log.include.messages";

  private static final int MAX_CAUSES = 16;

  /** Their messages are about the network, the settings or the JVM. */
  private static final List<Class<? extends Throwable>> FREE_OF_VALUES =
      List.of(
          SocketException.class,
          SocketTimeoutException.class,
          UnknownHostException.class,
          SSLException.class,
          GeneralSecurityException.class,
          ConfigException.class,
          ApiException.class,
          NullPointerException.class,
          VirtualMachineError.class,
          LinkageError.class);

  public static Redaction of(Map<String, String> connectorSettings) {
    String value = connectorSettings.get(SETTING);
    return value != null && Boolean.parseBoolean(value.trim()) ? SHOW_VALUES : HIDE_VALUES;
  }

  public String show(Reason reason) {
    return Secrets.hide(this == SHOW_VALUES ? reason.withValues() : reason.redacted());
  }

  public String show(Throwable failure) {
    return show(Reason.from(failure));
  }

  /** The failure, or a copy with the same stack traces and only the messages that may be shown. */
  public Throwable trace(Throwable failure) {
    return this == SHOW_VALUES && Secrets.ifClean(failure) != null
        ? failure
        : copy(failure, MAX_CAUSES);
  }

  /** An exception's class, and its message if that is known to hold no value. */
  static String summarize(Throwable failure) {
    boolean safe =
        failure instanceof PenstockException
            || FREE_OF_VALUES.stream().anyMatch(type -> type.isInstance(failure));
    return safe ? failure.toString() : failure.getClass().getName();
  }

  private static Throwable copy(Throwable failure, int causesLeft) {
    Throwable cause = failure.getCause();
    Throwable copy =
        new RedactedException(
            Secrets.hide(summarize(failure)),
            cause == null || causesLeft == 0 ? null : copy(cause, causesLeft - 1));
    copy.setStackTrace(failure.getStackTrace());
    return copy;
  }

  private static final class RedactedException extends RuntimeException {
    RedactedException(String summary, @Nullable Throwable cause) {
      super(summary, cause);
    }
  }
}
