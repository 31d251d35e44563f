package io.penstock.stores.clickhouse.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Where {@code connection.url} points.
 *
 * @param base the scheme, host and port
 * @param database empty for the user's default
 */
public record Endpoint(String base, String database, String user, String password) {
  public static final String URL_PREFIX = "jdbc:clickhouse:";

  public static Endpoint of(StoreSettings settings) {
    URI uri;
    try {
      uri = new URI(settings.url().substring(URL_PREFIX.length()));
    } catch (URISyntaxException e) {
      throw malformed();
    }
    String authority = uri.getRawAuthority();
    boolean secure = "https".equals(uri.getScheme());
    if (authority == null
        || !(secure || "http".equals(uri.getScheme()))
        || !authority.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?")
        || uri.getPort() > 0xFFFF) {
      throw malformed();
    }
    Map<String, String> given = parameters(uri);
    String port = authority.matches(".*:\\d+") ? "" : secure ? ":8443" : ":8123";
    return new Endpoint(
        uri.getScheme() + "://" + authority + port,
        given.getOrDefault("database", uri.getPath().replaceAll("^/|/$", "")),
        Objects.requireNonNullElse(settings.user(), given.getOrDefault("user", "default")),
        Objects.requireNonNullElse(settings.password(), given.getOrDefault("password", "")));
  }

  String authorization() {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return base;
  }

  private static Map<String, String> parameters(URI uri) {
    Map<String, String> given = new HashMap<>();
    for (String parameter : Objects.requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      if (pair.length == 2 && List.of("database", "user", "password").contains(pair[0])) {
        given.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
      } else if (!parameter.isEmpty()) {
        throw FatalException.ofSetting(
            StoreSettings.URL,
            "The URL's only parameters are database, user and password. TLS is chosen by https:// and set up under clickhouse.ssl.*; server settings belong in the user's profile.");
      }
    }
    return given;
  }

  private static FatalException malformed() {
    return FatalException.ofSetting(
        StoreSettings.URL,
        "Write jdbc:clickhouse:http://host:8123/database or jdbc:clickhouse:https://host:8443/database, with one host.");
  }
}
