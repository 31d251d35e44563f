package io.penstock.loader.run;

import io.penstock.spi.config.Settings;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the connections of a load. The one that prepared it goes on to its first pipeline. */
final class Connections implements Supplier<Store>, AutoCloseable {
  private final AtomicReference<@Nullable Store> spare = new AtomicReference<>();
  private volatile Settings settings;
  private final @Nullable Map<TableName, Table> pretendedTables;

  Connections(Settings settings, boolean isDryRun) {
    this.settings = settings;
    pretendedTables = isDryRun ? new ConcurrentHashMap<>() : null;
  }

  /** Opens them with these settings from now on. */
  void use(Settings other) {
    if (!other.originals().equals(settings.originals())) {
      settings = other;
      close();
    }
  }

  /** A connection that the caller closes. */
  @Override
  public Store get() {
    Store kept = spare.getAndSet(null);
    if (kept != null) {
      return kept;
    }
    Store store = StoreProvider.of(settings).open(settings);
    return pretendedTables == null ? store : new DryStore(store, pretendedTables);
  }

  <T> T call(Function<Store, T> work) {
    Store store = get();
    try {
      T result = work.apply(store);
      spare.set(store);
      return result;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  void run(Consumer<Store> work) {
    var unused =
        call(
            store -> {
              work.accept(store);
              return store;
            });
  }

  @Override
  public void close() {
    Store kept = spare.getAndSet(null);
    if (kept != null) {
      kept.close();
    }
  }
}
