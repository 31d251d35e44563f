package io.penstock.spi.export;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.StoreSettings;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;

/** The export side of a store. Its {@link StoreProvider} implements this too. */
public interface UnloaderProvider {
  /** Adds the store's own settings for exports. */
  default void defineExport(ConfigDef definition) {}

  /** Connects, and fails as {@link StoreProvider#open} does. */
  Unloader openUnloader(Settings settings);

  static List<UnloaderProvider> all() {
    return StoreProvider.all().stream()
        .filter(UnloaderProvider.class::isInstance)
        .map(UnloaderProvider.class::cast)
        .toList();
  }

  /** That of the store that {@code connection.url} names. */
  static UnloaderProvider of(Settings settings) {
    if (StoreProvider.of(settings) instanceof UnloaderProvider provider) {
      return provider;
    }
    throw FatalException.ofSetting(StoreSettings.URL, "This store cannot be exported.");
  }
}
