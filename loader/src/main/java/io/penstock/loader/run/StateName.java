package io.penstock.loader.run;

import io.penstock.loader.input.Input;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The {@code offsets.name} of a load, which is the same however its table is spelled. Earlier
 * releases made it of {@code --table} as it was written, so a name that is in use goes before the
 * table's full name.
 *
 * @param settings those of the load, with that name
 * @param rivals other names in use for the same table
 * @param doubtful names with no schema, which another search path may have given to another table
 */
record StateName(Settings settings, List<String> rivals, List<String> doubtful) {
  private static final String PREFIX = "load:";

  /** The name that the user has given, or else that of the table as it is written. */
  static StateName asWritten(Settings given) {
    return new StateName(
        given.isGiven(StoreSettings.OFFSETS_NAME)
            ? given
            : named(given, PREFIX + given.getString(LoadPlan.TABLE)),
        List.of(),
        List.of());
  }

  /** Looks for the names of the table, on a connection that has this one. */
  StateName resolve(Store store, TableName table) {
    String written = StoreSettings.from(settings).offsetsName();
    TableName full = store.fullName(table);
    List<String> inUse =
        new ArrayList<>(
            store.offsets().names().stream()
                .filter(name -> isOf(full, name, store))
                .sorted()
                .toList());
    TableName stateTable = store.fullName(StoreSettings.from(settings).offsetsTable());
    List<String> unsure =
        Objects.equals(stateTable.schema(), full.schema())
            ? List.of()
            : inUse.stream()
                .filter(
                    name ->
                        !name.equals(written)
                            && TableName.parse(name.substring(PREFIX.length())).schema() == null)
                .toList();
    inUse.removeAll(unsure);
    String usual = PREFIX + full;
    boolean keepsWritten =
        inUse.contains(written)
            || (!usual.equals(written) && !store.offsets().positions().isEmpty());
    String chosen = keepsWritten ? written : inUse.isEmpty() ? usual : inUse.get(0);
    inUse.remove(chosen);
    return new StateName(named(settings, chosen), inUse, unsure);
  }

  /** Refuses inputs that have a position under another name, since their rows would repeat. */
  void requireNoRivalHas(List<Input> inputs) {
    for (String rival : Stream.concat(rivals.stream(), doubtful.stream()).toList()) {
      try (Connections connections = new Connections(named(settings, rival), false)) {
        Set<String> loaded =
            connections.call(store -> store.offsets().positions()).keySet().stream()
                .map(SourceId::name)
                .collect(Collectors.toSet());
        for (Input input : inputs) {
          if (loaded.contains(input.id().name())) {
            throw new FatalException(
                "%s was loaded with --table %s, which has positions of its own. Spell the table that way, or give --restart to load it anew."
                    .formatted(input.name(), rival.substring(PREFIX.length())));
          }
        }
      }
    }
  }

  /** Forgets all positions under the other names, as the table has none of their rows. */
  void clearRivals() {
    for (String rival : rivals) {
      try (Connections connections = new Connections(named(settings, rival), false)) {
        connections.run(store -> store.offsets().move(Map.of()));
      }
    }
  }

  private static boolean isOf(TableName full, String name, Store store) {
    if (!name.startsWith(PREFIX)) {
      return false;
    }
    TableName table;
    try {
      table = TableName.parse(name.substring(PREFIX.length()));
    } catch (IllegalArgumentException chosenByUser) {
      return false;
    }
    return table.name().equalsIgnoreCase(full.name()) && store.fullName(table).equals(full);
  }

  private static Settings named(Settings settings, String name) {
    return settings.with(Map.of(StoreSettings.OFFSETS_NAME, name));
  }
}
