package io.penstock.loader.run;

import io.penstock.spi.config.Settings;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the connections of a load. The one that prepared it goes on to its first pipeline. */
final class Connections implements AutoCloseable {
  /** An open store, and the context of whoever is using it now. */
  private record Connection(Store store, AtomicReference<StoreContext> user) {}

  private final AtomicReference<@Nullable Connection> spare = new AtomicReference<>();
  private final Function<TableName, Settings> tableSettings;
  private volatile Settings settings;
  private final @Nullable Map<TableName, Table> pretendedTables;

  Connections(StoreContext context, boolean isDryRun) {
    settings = context.settings();
    tableSettings = context.tableSettings();
    pretendedTables = isDryRun ? new ConcurrentHashMap<>() : null;
  }

  /** Opens them with these settings from now on. */
  void use(Settings other) {
    if (!other.originals().equals(settings.originals())) {
      settings = other;
      close();
    }
  }

  /** A connection for a pipeline, which closes it. */
  Store handOver(StoreContext context) {
    Connection connection = take();
    connection.user().set(context);
    return connection.store();
  }

  <T> T call(Function<Store, T> work) {
    Connection connection = take();
    Store store = connection.store();
    try {
      T result = work.apply(store);
      spare.set(connection);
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
    Connection kept = spare.getAndSet(null);
    if (kept != null) {
      kept.store().close();
    }
  }

  private Connection take() {
    Connection kept = spare.getAndSet(null);
    if (kept != null) {
      return kept;
    }
    AtomicReference<StoreContext> user =
        new AtomicReference<>(StoreContext.of(settings).withTables(tableSettings, table -> null));
    Supplier<StoreContext> current = () -> Objects.requireNonNull(user.get());
    Store store =
        StoreProvider.connect(
            new StoreContext(
                settings,
                table -> current.get().tableSettings().apply(table),
                table -> current.get().keyOptionsOf(table),
                () -> current.get().progress().run(),
                () -> current.get().memoryBytes().getAsLong()));
    return new Connection(
        pretendedTables == null ? store : new DryStore(store, pretendedTables), user);
  }
}
