package io.penstock.stores.parquet;

import io.penstock.core.bind.FieldRules;
import io.penstock.core.config.Settings;
import io.penstock.core.convert.InferenceLimits;
import io.penstock.core.export.Unloader;
import io.penstock.core.export.UnloaderProvider;
import io.penstock.core.failure.BadRowException;
import io.penstock.core.store.Libraries;
import io.penstock.core.store.Store;
import io.penstock.core.store.StoreProvider;
import io.penstock.core.type.TypeKind;
import io.penstock.stores.parquet.export.ParquetUnloader;
import io.penstock.stores.parquet.file.StoredTypes;
import io.penstock.stores.parquet.storage.Storage;
import io.penstock.stores.parquet.storage.StorageSettings;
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
  public void define(ConfigDef definition) {
    ParquetSettings.define(definition);
  }

  @Override
  public void defineExport(ConfigDef definition) {
    StorageSettings.define(definition);
  }

  @Override
  public List<String> tableSettings() {
    return List.of(PartitionKey.SETTING);
  }

  @Override
  public void checkColumnName(String name) {
    if (name.isEmpty()) {
      throw new BadRowException(name, "a column's name cannot be empty");
    }
  }

  @Override
  public boolean shapesTables(String key) {
    return key.equals(PartitionKey.SETTING) || key.startsWith(ParquetSettings.SQL);
  }

  @Override
  public boolean onlyAppends() {
    return true;
  }

  @Override
  public boolean commitsFiles() {
    return true;
  }

  @Override
  public InferenceLimits inferenceLimits(Settings settings) {
    InferenceLimits limits = InferenceLimits.of(StoredTypes.UNBOUNDED_DECIMAL);
    return settings.getBoolean(FieldRules.AUTO_EVOLVE)
        ? limits.avoiding(ParquetTable.NEVER_WIDENED.toArray(TypeKind[]::new))
        : limits;
  }

  @Override
  public Store open(Settings settings) {
    return open(settings, UnaryOperator.identity());
  }

  /** Opens a store that reaches its files through whatever the function makes of the storage. */
  public Store open(Settings settings, UnaryOperator<Storage> wrapping) {
    requireLibrary();
    return new ParquetStore(new ParquetSettings(settings), wrapping);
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
