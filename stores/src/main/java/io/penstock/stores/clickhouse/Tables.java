package io.penstock.stores.clickhouse;

import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.delivery.DiskSync;
import io.penstock.stores.clickhouse.delivery.StateTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The tables that one connection loads, as last described. */
public final class Tables {
  private final ClickHouseCatalog catalog;
  private final @Nullable StateTable stateTable;
  private final DiskSync diskSync;
  private final Map<TableName, Description> latest = new HashMap<>();

  /** There is a state table only for exactly-once delivery. */
  Tables(ClickHouseCatalog catalog, @Nullable StateTable stateTable, DiskSync diskSync) {
    this.catalog = catalog;
    this.stateTable = stateTable;
    this.diskSync = diskSync;
  }

  /** Describes a table anew, and refuses one that cannot keep the guarantee. */
  public @Nullable ClickHouseTable describe(TableName name) {
    Description description = catalog.describe(name);
    if (description == null) {
      return null;
    }
    if (stateTable != null) {
      for (InsertTarget receiver : description.receivers()) {
        receiver.requireDeduplication(name);
        stateTable.requireSameReplication(receiver);
      }
    }
    description.receivers().forEach(diskSync::check);
    latest.put(name, description);
    return description.table();
  }

  public Description latest(TableName name) {
    return Objects.requireNonNull(latest.get(name));
  }
}
