package io.penstock.loader.run;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Chooses the {@code offsets.name} of a load, which is the same however its table is spelled. */
final class StateName {
  private static final String PREFIX = "load:";

  private StateName() {}

  /** The settings with the user's name, or else with that of the table as it is written. */
  static Settings asWritten(Settings given) {
    return given.isGiven(StoreSettings.OFFSETS_NAME)
        ? given
        : named(given, PREFIX + given.getString(LoadPlan.TABLE));
  }

  /** The settings with the name under which the table has positions, or else with its full name. */
  static Settings resolve(Settings written, Store store, TableName table) {
    StoreSettings own = StoreSettings.from(written);
    TableName full = store.fullName(table);
    // Another search path may have given a name with no schema to a table beside the state table.
    boolean isBesideState =
        Objects.equals(store.fullName(own.offsetsTable()).schema(), full.schema());
    List<String> inUse =
        store.offsets().names().stream()
            .filter(
                name -> name.equals(own.offsetsName()) || isOf(full, name, store, isBesideState))
            .sorted()
            .toList();
    if (inUse.size() > 1) {
      throw new FatalException(
          "Table %s has positions under several names: %s. Choose the one that these sources were loaded under, with --set offsets.name=NAME."
              .formatted(full, String.join(", ", inUse)));
    }
    if (!inUse.isEmpty()) {
      return named(written, inUse.get(0));
    }
    // A lake lists no names.
    boolean keepsWritten =
        own.offsetsName().equals(PREFIX + full) || !store.offsets().positions().isEmpty();
    return keepsWritten ? written : named(written, PREFIX + full);
  }

  private static boolean isOf(TableName full, String name, Store store, boolean mayLackSchema) {
    if (!name.startsWith(PREFIX)) {
      return false;
    }
    TableName table;
    try {
      table = TableName.parse(name.substring(PREFIX.length()));
    } catch (IllegalArgumentException chosenByUser) {
      return false;
    }
    return (mayLackSchema || table.schema() != null)
        && table.name().equalsIgnoreCase(full.name())
        && store.fullName(table).equals(full);
  }

  private static Settings named(Settings settings, String name) {
    return settings.with(Map.of(StoreSettings.OFFSETS_NAME, name));
  }
}
