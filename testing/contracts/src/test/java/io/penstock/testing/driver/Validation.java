package io.penstock.testing.driver;

import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Connector;

/** What a worker shows of a connector's verdict on its settings. */
final class Validation {
  private Validation() {}

  static Map<String, String> errorsByKey(Connector connector, Map<String, String> settings) {
    return connector.validate(Map.copyOf(settings)).configValues().stream()
        .filter(value -> !value.errorMessages().isEmpty())
        .collect(
            Collectors.toMap(
                ConfigValue::name,
                value -> String.join("", value.errorMessages()),
                String::concat));
  }
}
