package io.penstock.stores.clickhouse;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.clickhouse.export.ClickHouseUnloader;
import io.penstock.stores.clickhouse.http.Endpoint;
import io.penstock.stores.clickhouse.type.TypeNames;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigDef;

/** ClickHouse, loaded with compressed RowBinary packets over HTTP. */
public final class ClickHouseProvider implements StoreProvider, UnloaderProvider {
  private static final Set<String> RESERVED_COLUMNS =
      Set.of("", "_row_exists", "_block_number", "_block_offset");

  @Override
  public List<String> urlPrefixes() {
    return List.of(Endpoint.URL_PREFIX);
  }

  @Override
  public void define(ConfigDef definition) {
    ClickHouseSettings.define(definition);
  }

  @Override
  public void checkColumnName(String name) {
    if (RESERVED_COLUMNS.contains(name)) {
      throw new BadRowException(name, "ClickHouse allows no column of this name");
    }
  }

  @Override
  public boolean onlyReplacesRows() {
    return true;
  }

  @Override
  public InferenceLimits inferenceLimits(Settings settings) {
    // An Array cannot be null, and Date32 and DateTime64 span four centuries.
    return InferenceLimits.of(TypeNames.USUAL_DECIMAL)
        .avoiding(TypeKind.LIST)
        .with(InferenceLimits.Trait.FIXED_KEY_TYPES)
        .withYears(1900, 2299)
        .laidOutBy(ClickHouseSettings.namesInKeys(settings));
  }

  @Override
  public Store open(Settings settings) {
    return new ClickHouseStore(settings);
  }

  @Override
  public void defineExport(ConfigDef definition) {
    ClickHouseSettings.defineTls(definition);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    return new ClickHouseUnloader(settings);
  }

  @Override
  public boolean shapesTables(String key) {
    return key.equals(ClickHouseSettings.ORDER_BY) || key.equals(ClickHouseSettings.PARTITION_BY);
  }
}
