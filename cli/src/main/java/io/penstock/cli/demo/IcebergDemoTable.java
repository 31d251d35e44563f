package io.penstock.cli.demo;

import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.spi.config.Settings;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.catalog.CatalogSettings;
import io.penstock.stores.iceberg.catalog.LocalFile;
import io.penstock.stores.iceberg.catalog.Warehouse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.kafka.common.config.ConfigDef;

/** The demo's table in a local warehouse, with the embedded catalog. */
final class IcebergDemoTable extends DemoTable {
  private final String url;

  IcebergDemoTable(String url) {
    this.url = url;
  }

  @Override
  Map<String, String> connectionSettings() {
    return new HashMap<>(Map.of(StoreSettings.URL, url));
  }

  /** The default interval favours large files, and is longer than the demo. */
  @Override
  Map<String, String> sinkSettings() {
    Map<String, String> settings = super.sinkSettings();
    settings.put("commit.interval.ms", "1000");
    return settings;
  }

  @Override
  void create() {
    inWarehouse(
        warehouse ->
            warehouse.create(
                TableName.parse(name()),
                IcebergEvents.SCHEMA,
                PartitionSpec.unpartitioned(),
                Map.of()));
  }

  @Override
  void drop() {
    inWarehouse(
        warehouse -> {
          for (String table : List.of(name(), offsetsTable())) {
            TableIdentifier identifier = warehouse.identifierOf(TableName.parse(table));
            if (warehouse.catalog().tableExists(identifier)) {
              String folder = warehouse.require(identifier).location();
              // The library cannot purge a table while the JVM exits, as its threads are gone.
              warehouse.catalog().dropTable(identifier, false);
              TempFolder.delete(Objects.requireNonNull(LocalFile.pathOf(folder)));
            }
          }
        });
  }

  @Override
  void readInto(EventTally tally) {
    inWarehouse(
        warehouse ->
            IcebergEvents.read(
                warehouse.require(warehouse.identifierOf(TableName.parse(name()))), tally::add));
  }

  private void inWarehouse(Consumer<Warehouse> work) {
    ConfigDef definition = new ConfigDef();
    StoreSettings.defineConnection(definition);
    StoreSettings.defineDelivery(definition);
    CatalogSettings.define(definition);
    try (Warehouse warehouse = Warehouse.open(new Settings(definition, connectionSettings()))) {
      warehouse.running(() -> work.accept(warehouse));
    }
  }
}
