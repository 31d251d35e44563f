package io.penstock.testing.memory;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import java.util.List;

/** Opens {@code memory:} URLs, each of which names the database of a {@link MemoryFixture}. */
public final class MemoryProvider implements StoreProvider, UnloaderProvider {
  @Override
  public List<String> urlPrefixes() {
    return List.of(Database.URL_PREFIX);
  }

  @Override
  public Store open(StoreContext context) {
    return new MemoryStore(context);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    return new MemoryUnloader(Database.connect(settings));
  }
}
