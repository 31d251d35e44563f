package io.penstock.stores.iceberg;

import io.penstock.spi.config.Settings;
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
import io.penstock.storage.parquet.StoredTypes;
import io.penstock.stores.iceberg.catalog.CatalogSettings;
import io.penstock.stores.iceberg.export.IcebergUnloader;
import io.penstock.stores.iceberg.table.NewTableSettings;
import io.penstock.stores.iceberg.table.PartitionTerm;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;

/** Apache Iceberg tables, in a REST, JDBC or Glue catalog or in an embedded one. */
public final class IcebergProvider implements StoreProvider, UnloaderProvider {
  @Override
  public List<String> urlPrefixes() {
    return List.of(CatalogSettings.URL_PREFIX);
  }

  @Override
  public StoreCapabilities capabilities() {
    return new StoreCapabilities(
        StoreCapabilities.RowChanges.BY_KEY,
        true,
        List.of(NewTableSettings.PARTITION_BY),
        List.of(NewTableSettings.PARTITION_BY));
  }

  @Override
  public void define(ConfigDef definition) {
    CatalogSettings.define(definition);
    NewTableSettings.define(definition);
  }

  @Override
  public void checkColumnName(String name) {
    if (name.isEmpty()) {
      throw new BadRowException(name, "a column's name cannot be empty");
    }
  }

  /**
   * Iceberg cannot turn a column into text, and Spark cannot read a table with a column of times.
   */
  @Override
  public InferenceLimits inferenceLimits(Settings settings) {
    requireLibrary();
    return InferenceLimits.of(StoredTypes.UNBOUNDED_DECIMAL)
        .avoiding(TypeKind.TIME, TypeKind.UUID)
        .laidOutBy(
            new NewTableSettings(settings)
                .partitionTerms().stream().map(PartitionTerm::column).toList())
        .with(InferenceLimits.Trait.FIXED_TYPES, InferenceLimits.Trait.FIXED_KEY_TYPES);
  }

  @Override
  public Store open(StoreContext context) {
    requireLibrary();
    return IcebergStore.open(context);
  }

  @Override
  public void defineExport(ConfigDef definition) {
    CatalogSettings.define(definition);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    requireLibrary();
    return IcebergUnloader.open(settings);
  }

  private static void requireLibrary() {
    Libraries.require("Iceberg", "org.apache.iceberg.TableMetadata");
  }
}
