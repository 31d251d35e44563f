package io.penstock.connector.config;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.store.StoreSettings;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** Collects the errors in a connector's settings, each on its key and with no secret in it. */
public final class Validation {
  private static final String PLACEHOLDER = "\\$\\{[^}]+:[^}]+}";

  private final Map<String, ConfigValue> values;

  /** A worker passes a placeholder on as it is if no provider has a value for it. */
  private final boolean passwordIsPlaceholder;

  /** Begins with what the definition itself finds. */
  public Validation(ConfigDef definition, Map<String, String> properties) {
    values = new TreeMap<>(definition.validateAll(properties));
    passwordIsPlaceholder =
        String.valueOf(properties.get(StoreSettings.PASSWORD)).matches(PLACEHOLDER);
  }

  public boolean isClean() {
    return values.values().stream().allMatch(value -> value.errorMessages().isEmpty());
  }

  /** Puts a failure of the check on the setting that it names, or else on this key. */
  public void attempt(String key, Runnable check) {
    try {
      check.run();
    } catch (FatalException e) {
      reject(Objects.requireNonNullElse(e.setting(), key), e.getMessage());
      if (passwordIsPlaceholder && StoreSettings.PASSWORD.equals(e.setting())) {
        reject(
            StoreSettings.PASSWORD,
            "The worker has not filled in the password's placeholder. Check its config.providers, and that the variable or secret exists.");
      }
    } catch (OutageException e) {
      reject(StoreSettings.URL, e.getMessage());
    }
  }

  public void reject(String key, @Nullable String message) {
    values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(Secrets.hide(message));
  }

  public Config result() {
    return new Config(new ArrayList<>(values.values()));
  }
}
