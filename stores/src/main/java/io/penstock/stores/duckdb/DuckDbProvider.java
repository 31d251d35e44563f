package io.penstock.stores.duckdb;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.store.Libraries;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import io.penstock.stores.sql.Sql;
import java.util.List;

/** DuckDB, embedded and loaded by its appender. */
public final class DuckDbProvider implements StoreProvider, UnloaderProvider {
  static final String URL_PREFIX = "jdbc:duckdb:";

  @Override
  public List<String> urlPrefixes() {
    return List.of(URL_PREFIX);
  }

  @Override
  public void checkColumnName(String name) {
    if (!Sql.isName(name)) {
      throw new BadRowException(name, "a column's name cannot be empty or hold a NUL character");
    }
  }

  @Override
  public InferenceLimits inferenceLimits(Settings settings) {
    return InferenceLimits.of(TypeNames.USUAL_DECIMAL).with(InferenceLimits.Trait.FIXED_KEY_TYPES);
  }

  @Override
  public Store open(StoreContext context) {
    requireDriver();
    return new DuckDbStore(context);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    requireDriver();
    return new DuckDbUnloader(settings);
  }

  private static void requireDriver() {
    Libraries.require("DuckDB", "org.duckdb.DuckDBDriver");
  }
}
