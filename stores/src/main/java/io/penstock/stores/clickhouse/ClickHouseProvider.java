package io.penstock.stores.clickhouse;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreCapabilities;
import io.penstock.spi.store.StoreContext;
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
  public StoreCapabilities capabilities() {
    return new StoreCapabilities(
        StoreCapabilities.RowChanges.BY_VERSION,
        false,
        List.of(),
        List.of(ClickHouseSettings.ORDER_BY, ClickHouseSettings.PARTITION_BY));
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
  public InferenceLimits inferenceLimits(Settings settings) {
    // An Array cannot be null, and Date32 and DateTime64 span four centuries.
    return InferenceLimits.of(TypeNames.USUAL_DECIMAL)
        .avoiding(TypeKind.LIST)
        .with(InferenceLimits.Trait.FIXED_KEY_TYPES)
        .withYears(1900, 2299)
        .laidOutBy(ClickHouseSettings.namesInKeys(settings));
  }

  @Override
  public Store open(StoreContext context) {
    return new ClickHouseStore(context);
  }

  @Override
  public void defineExport(ConfigDef definition) {
    ClickHouseSettings.defineTls(definition);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    return new ClickHouseUnloader(settings);
  }
}
