package io.penstock.spi.store;

import io.penstock.spi.config.Settings;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All that a store learns from its user. It is given once, when the store is opened.
 *
 * @param tableSettings the settings as they apply to each table
 * @param keyOptions how a table's rows are changed by key; null for one that only gets inserts. The
 *     answer can change, and the table is then described again.
 * @param progress to call while a long write is getting on, so that it is not taken for a stall
 * @param memoryBytes how much a transaction may hold from span to span; it changes as tasks come
 *     and go
 */
public record StoreContext(
    Settings settings,
    Function<TableName, Settings> tableSettings,
    Function<TableName, @Nullable KeyOptions> keyOptions,
    Runnable progress,
    LongSupplier memoryBytes) {

  /** For a user who only inserts, has the same settings for all tables and watches nothing. */
  public static StoreContext of(Settings settings) {
    return new StoreContext(
        settings,
        table -> settings,
        table -> null,
        () -> {},
        () -> Runtime.getRuntime().maxMemory() / 8);
  }

  public StoreContext withTables(
      Function<TableName, Settings> settingsOf,
      Function<TableName, @Nullable KeyOptions> keyOptionsOf) {
    return new StoreContext(settings, settingsOf, keyOptionsOf, progress, memoryBytes);
  }

  public StoreContext supervised(Runnable onProgress, LongSupplier memoryLimit) {
    return new StoreContext(settings, tableSettings, keyOptions, onProgress, memoryLimit);
  }

  public @Nullable KeyOptions keyOptionsOf(TableName table) {
    return keyOptions.apply(table);
  }

  public boolean changesRowsOf(TableName table) {
    return keyOptionsOf(table) != null;
  }

  public boolean suspendsForeignKeysOf(TableName table) {
    KeyOptions options = keyOptionsOf(table);
    return options != null && options.suspendsForeignKeys();
  }
}
