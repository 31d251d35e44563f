package io.penstock.spi.format;

import io.penstock.spi.config.Settings;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigDef;

/** A value of {@code value.format}, found as a service. */
public interface FormatProvider {
  String name();

  /** Adds the format's own settings. */
  default void define(ConfigDef definition) {}

  /**
   * Checks the settings and makes the format, without touching the network.
   *
   * @throws io.penstock.spi.failure.FatalException naming the setting at fault
   */
  Format open(Settings settings);

  static List<FormatProvider> all() {
    return ServiceLoader.load(FormatProvider.class, FormatProvider.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }
}
