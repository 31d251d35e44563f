package io.penstock.stores.parquet;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.store.Libraries;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreCapabilities;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.type.TypeKind;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.filesystem.StorageSettings;
import io.penstock.storage.parquet.StoredTypes;
import io.penstock.stores.parquet.export.ParquetUnloader;
import io.penstock.stores.parquet.table.ParquetTable;
import io.penstock.stores.parquet.table.PartitionKey;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigDef;

/** Parquet files in Hive's layout, in a local folder, S3 or HDFS. */
public final class ParquetProvider implements StoreProvider, UnloaderProvider {
  @Override
  public List<String> urlPrefixes() {
    return Storage.URL_PREFIXES;
  }

  @Override
  public StoreCapabilities capabilities() {
    return new StoreCapabilities(
        StoreCapabilities.RowChanges.NONE,
        true,
        List.of(PartitionKey.SETTING),
        List.of(PartitionKey.SETTING, ParquetSettings.SQL));
  }

  @Override
  public void define(ConfigDef definition) {
    ParquetSettings.define(definition);
  }

  @Override
  public void defineExport(ConfigDef definition) {
    StorageSettings.define(definition);
  }

  @Override
  public void checkColumnName(String name) {
    if (name.isEmpty()) {
      throw new BadRowException(name, "a column's name cannot be empty");
    }
  }

  @Override
  public InferenceLimits inferenceLimits(Settings settings) {
    requireLibrary();
    List<String> folderColumns =
        PartitionKey.parseAll(settings.getList(PartitionKey.SETTING)).stream()
            .filter(key -> key.kind() == PartitionKey.Kind.COLUMN)
            .map(PartitionKey::name)
            .toList();
    InferenceLimits limits =
        InferenceLimits.of(StoredTypes.UNBOUNDED_DECIMAL).laidOutBy(folderColumns);
    return settings.getBoolean(SharedSettings.AUTO_EVOLVE)
        ? limits.avoiding(ParquetTable.NEVER_WIDENED.toArray(TypeKind[]::new))
        : limits;
  }

  @Override
  public Store open(StoreContext context) {
    return open(context, UnaryOperator.identity());
  }

  /** Opens a store that reaches its files through whatever the function makes of the storage. */
  public Store open(StoreContext context, UnaryOperator<Storage> wrapping) {
    requireLibrary();
    return new ParquetStore(context, wrapping);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    requireLibrary();
    return new ParquetUnloader(new ParquetSettings(settings).openStorage());
  }

  private static void requireLibrary() {
    Libraries.require("Parquet", "org.apache.parquet.schema.MessageType");
  }
}
