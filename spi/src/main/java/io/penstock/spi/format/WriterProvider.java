package io.penstock.spi.format;

import io.penstock.spi.config.Settings;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigDef;

/** A format that can be exported, found as a service. */
public interface WriterProvider {
  /** A configured format, shared by all threads. */
  interface Writers {
    /**
     * A new writer. It may ask a schema registry.
     *
     * @throws io.penstock.spi.failure.OutageException if that cannot answer just now
     */
    RowWriter writer(Output output);
  }

  String name();

  /** Whether messages have a schema, so that a consumer can tell a date from a number. */
  default boolean hasSchemas() {
    return true;
  }

  /** Whether it takes an {@link Output} that is not flat. */
  default boolean canNest() {
    return true;
  }

  /** Adds the settings that writing reads. */
  default void define(ConfigDef definition) {}

  /**
   * Checks the settings, without touching the network.
   *
   * @throws io.penstock.spi.failure.FatalException naming the setting at fault
   */
  Writers open(Settings settings);

  static List<WriterProvider> all() {
    return ServiceLoader.load(WriterProvider.class, WriterProvider.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }

  static WriterProvider named(String name) {
    return all().stream().filter(format -> format.name().equals(name)).findFirst().orElseThrow();
  }
}
