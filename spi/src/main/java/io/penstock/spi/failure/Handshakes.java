package io.penstock.spi.failure;

import java.io.IOException;
import java.security.cert.CertificateException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Tells a TLS handshake that one side refused, which will not pass, from one that broke off. */
public final class Handshakes {
  /**
   * A server that restarts, or a balancer with none behind it. The JDK has no type or code for
   * that.
   */
  private static final Pattern BROKEN_OFF =
      Pattern.compile("^Remote host|internal_error|close_notify|user_canceled");

  private static final Pattern NOT_TLS = Pattern.compile("(?i)unrecognized SSL message");

  private Handshakes() {}

  /** The refusal among the failure's causes, or null. */
  public static @Nullable Throwable refusalIn(Throwable failure) {
    Throwable refusal = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof CertificateException) {
        return cause;
      } else if (cause instanceof SSLHandshakeException) {
        refusal = BROKEN_OFF.matcher(message).find() ? null : cause;
      } else if (cause instanceof SSLException && NOT_TLS.matcher(message).find()) {
        refusal = cause;
      } else if (cause instanceof IOException && !(cause instanceof SSLException)) {
        refusal = null;
      }
    }
    return refusal;
  }
}
