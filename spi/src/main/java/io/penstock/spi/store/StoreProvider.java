package io.penstock.spi.store;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.type.DataType;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;

/** A kind of store, found as a service. Loading it must not need the store's client library. */
public interface StoreProvider {
  /** How this store's {@code connection.url} starts. */
  List<String> urlPrefixes();

  default StoreCapabilities capabilities() {
    return StoreCapabilities.DATABASE;
  }

  /** Adds the store's own settings. */
  default void define(ConfigDef definition) {}

  /**
   * Checks that a column of this name could be created and found again.
   *
   * @throws io.penstock.spi.failure.BadRowException if not
   */
  default void checkColumnName(String name) {}

  /** What the columns that it creates for a table with these settings can hold. */
  default InferenceLimits inferenceLimits(Settings settings) {
    return InferenceLimits.of(DataType.ANY_DECIMAL);
  }

  /**
   * Connects.
   *
   * @throws FatalException naming the setting at fault, where that is known
   * @throws io.penstock.spi.failure.OutageException if the store cannot be reached
   */
  Store open(StoreContext context);

  static List<StoreProvider> all() {
    return ServiceLoader.load(StoreProvider.class, StoreProvider.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toList();
  }

  /** Connects to the store that the settings name. */
  static Store connect(StoreContext context) {
    return of(context.settings()).open(context);
  }

  /** The store whose prefix matches most of {@code connection.url}. */
  static StoreProvider of(Settings settings) {
    StoreSettings store = StoreSettings.from(settings);
    String url = store.wantsPlainJdbc() && store.url().startsWith("jdbc:") ? "jdbc:" : store.url();
    List<StoreProvider> providers = all();
    StoreProvider chosen = null;
    int longest = 0;
    for (StoreProvider provider : providers) {
      for (String prefix : provider.urlPrefixes()) {
        if (url.startsWith(prefix) && prefix.length() > longest) {
          chosen = provider;
          longest = prefix.length();
        }
      }
    }
    if (chosen != null) {
      return chosen;
    }
    throw FatalException.ofSetting(
        StoreSettings.URL,
        providers.stream()
            .flatMap(provider -> provider.urlPrefixes().stream())
            .collect(Collectors.joining(", ", "The URL must start with one of: ", "")));
  }
}
