package io.penstock.spi.config;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Parsed settings. Each package defines and reads its own keys. Nothing here is ever logged. */
public final class Settings extends AbstractConfig {
  private static final String COLUMN_PREFIX = "column.";

  private final ConfigDef definition;

  public Settings(ConfigDef definition, Map<String, String> values) {
    super(definition, values, false);
    this.definition = definition;
  }

  /** These settings with some replaced. */
  public Settings with(Map<String, String> overrides) {
    Map<String, String> merged = new TreeMap<>(originalsStrings());
    merged.putAll(overrides);
    return new Settings(definition, merged);
  }

  /** These settings with some back at their defaults. */
  public Settings without(Predicate<String> isDropped) {
    Map<String, String> kept = new TreeMap<>(originalsStrings());
    kept.keySet().removeIf(isDropped);
    return new Settings(definition, kept);
  }

  /** Whether the user set the key, for a default that depends on other settings. */
  public boolean isGiven(String key) {
    return originals().containsKey(key);
  }

  /** The text of a password-typed setting, or null if it is not set. */
  public @Nullable String secret(String key) {
    Password password = getPassword(key);
    return password == null ? null : password.value();
  }

  /** The values of all {@code column.<name>.<suffix>} settings, by column name. */
  public Map<String, String> perColumn(String suffix) {
    Map<String, String> byColumn = new TreeMap<>();
    originalsWithPrefix(COLUMN_PREFIX)
        .forEach(
            (key, value) -> {
              if (value != null && key.endsWith("." + suffix)) {
                String column = key.substring(0, key.length() - suffix.length() - 1);
                byColumn.put(column, value.toString().trim());
              }
            });
    return byColumn;
  }

  public static String columnKey(String column, String suffix) {
    return COLUMN_PREFIX + column + "." + suffix;
  }
}
