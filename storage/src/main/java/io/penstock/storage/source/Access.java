package io.penstock.storage.source;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How sources are reached.
 *
 * @param timeout for connecting, and for each wait for data
 * @param secured whether links without TLS are refused
 * @param password for a URL that names a user and no password
 */
public record Access(
    Settings settings,
    Duration timeout,
    int maxConnections,
    boolean secured,
    @Nullable String password,
    @Nullable Path identity,
    Path knownHosts) {

  /** Refuses, if links must be secured, one that is not. */
  public void requireSecure(boolean secure, String link, String remedy) {
    if (secured && !secure) {
      throw new FatalException(
          "--secured refuses " + link + ", which would not use TLS. " + remedy);
    }
  }

  /** The same, for a lake that these settings describe. */
  public Access with(Settings other) {
    return new Access(other, timeout, maxConnections, secured, password, identity, knownHosts);
  }

  int timeoutMillis() {
    return Math.toIntExact(timeout.toMillis());
  }

  /** It may hold a password. */
  @Override
  public String toString() {
    return "Access";
  }
}
