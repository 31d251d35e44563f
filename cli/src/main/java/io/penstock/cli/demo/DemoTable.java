package io.penstock.cli.demo;

import static io.penstock.cli.StoreOptions.PASSWORD_VARIABLE;

import io.penstock.exporter.ExportSettings;
import io.penstock.spi.store.StoreSettings;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;

/**
 * The table that the demo loads. Its name and that of its offsets table are new each time, so the
 * demo touches nothing else in a user's store.
 */
abstract class DemoTable {
  private final String name = "penstock_demo_" + UUID.randomUUID().toString().substring(0, 8);

  String name() {
    return name;
  }

  String offsetsTable() {
    return name + "_offsets";
  }

  Map<String, String> sinkSettings() {
    Map<String, String> settings = connectionSettings();
    // The worker looks it up, so that neither Kafka's log nor the REST API holds it.
    settings.replace(StoreSettings.PASSWORD, "${env:" + PASSWORD_VARIABLE + "}");
    settings.put("table.name.format", name);
    settings.put(StoreSettings.OFFSETS_TABLE, offsetsTable());
    return settings;
  }

  /** For an export in this process. */
  Map<String, String> exportSettings() {
    Map<String, String> settings = connectionSettings();
    settings.put(ExportSettings.TABLES, name);
    return settings;
  }

  /** In a new map, which may be changed. */
  abstract Map<String, String> connectionSettings();

  abstract void create() throws SQLException;

  /** Drops the offsets table too. */
  abstract void drop() throws SQLException;

  /** Adds each row of the table. */
  abstract void readInto(EventTally tally) throws SQLException;
}
