package io.penstock.storage.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.failure.FatalException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL in parts. The user and the password are percent-decoded; the path is as it was written.
 *
 * @param server the host and any port
 */
record Address(
    String scheme, @Nullable String user, @Nullable String password, String server, String path) {
  private static final Pattern URL =
      Pattern.compile(
          "(\\w+)://(?:([^/:]*)(?::([^/]*))?@)?([\\w.-]+(?::\\d{1,5})?|\\[[\\p{XDigit}:.]+](?::\\d{1,5})?)([/?].*)?",
          Pattern.DOTALL);

  static Address parse(String url, Access access) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new FatalException(
          "Write a URL as scheme://user@host:port/path, with special characters in a user or password percent-encoded.");
    }
    String password = decode(parts.group(3));
    return new Address(
        parts.group(1).toLowerCase(Locale.ROOT),
        decode(parts.group(2)),
        password == null ? access.password() : password,
        parts.group(4),
        Objects.requireNonNullElse(parts.group(5), "/"));
  }

  String host() {
    return server.replaceFirst(":\\d+$", "").replaceAll("[\\[\\]]", "");
  }

  int port(int usual) {
    return server.matches(".*:\\d+")
        ? Integer.parseInt(server.substring(server.lastIndexOf(':') + 1))
        : usual;
  }

  /** What paths are appended to. It has the user, since two users may see different files. */
  @Override
  public String toString() {
    return scheme + "://" + (user == null ? "" : user + "@") + server;
  }

  private static @Nullable String decode(@Nullable String part) {
    try {
      return part == null ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new FatalException("Write a percent sign in a URL's user or password as %25.");
    }
  }
}
