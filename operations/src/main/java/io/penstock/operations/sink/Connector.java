package io.penstock.operations.sink;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connector's settings, from a file or from Connect. They may hold secrets. */
public final class Connector {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^}:]+:[^}]*}");

  /** Settings of the worker's own Kafka clients, whose secrets are not needed here. */
  private static final Pattern OF_WORKER =
      Pattern.compile("((consumer|producer|admin)\\.override|kafka\\.admin)\\..*");

  private final Map<String, String> settings = new LinkedHashMap<>();
  private final @Nullable ConnectApi api;

  /** Reads a REST URL, a file of the JSON that REST takes, or a properties file. */
  public Connector(String location) {
    api = location.contains("://") ? new ConnectApi(location) : null;
    JsonNode json = api == null ? readFile(location) : api.get("");
    if (json.hasNonNull("name")) {
      settings.put("name", json.get("name").asText());
    }
    (json.path("config").isObject() ? json.get("config") : json)
        .forEachEntry(
            (key, value) -> {
              if (!value.isNull()) {
                settings.put(key, value.asText());
              }
            });
  }

  /** The settings in their order, as they are written. */
  public Map<String, String> settings() {
    return Collections.unmodifiableMap(settings);
  }

  /** Whether it is Penstock's source in {@code mode=log}. */
  public boolean exportsLog() {
    return settings.getOrDefault("connector.class", "").contains("PenstockSource")
        && settings.getOrDefault("mode", "").strip().equalsIgnoreCase("log");
  }

  /** Null if the settings came from a file. */
  public @Nullable ConnectApi api() {
    return api;
  }

  /** The settings with some replaced, and with {@code ${env:NAME}} looked up in this process. */
  public Map<String, String> resolved(Map<String, String> overrides) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(overrides);
    all.replaceAll(
        (key, value) ->
            overrides.containsKey(key) || OF_WORKER.matcher(key).matches()
                ? value
                : PLACEHOLDER.matcher(value).replaceAll(found -> lookUp(key, found.group())));
    return all;
  }

  private static String lookUp(String key, String placeholder) {
    String value =
        placeholder.startsWith("${env:")
            ? System.getenv(placeholder.substring("${env:".length(), placeholder.length() - 1))
            : null;
    if (value == null) {
      throw new FatalException(
          ("The worker fills in %s from a config provider, which this command cannot"
                  + " read. Give its value %s.")
              .formatted(
                  key,
                  key.equals(StoreSettings.PASSWORD)
                      ? "in PENSTOCK_PASSWORD, or with --ask-password"
                      : "in --config or --set"));
    }
    return Matcher.quoteReplacement(value);
  }

  private static JsonNode readFile(String file) {
    ObjectMapper mapper = new ObjectMapper();
    try {
      String text = Files.readString(Path.of(file)).replace("\uFEFF", "");
      if (text.stripLeading().startsWith("{")) {
        return mapper.readTree(text);
      }
      Properties properties = new Properties();
      properties.load(new StringReader(text));
      return mapper.valueToTree(new TreeMap<>(properties));
    } catch (JsonProcessingException e) {
      // The parser's message quotes the text, which may be a password.
      throw new FatalException(
          "%s is not valid JSON, at line %s.".formatted(file, e.getLocation().getLineNr()));
    } catch (IOException | IllegalArgumentException e) {
      throw new FatalException("Cannot read " + file + " (" + e.getClass().getSimpleName() + ").");
    }
  }
}
