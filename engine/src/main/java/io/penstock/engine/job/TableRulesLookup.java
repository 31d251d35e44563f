package io.penstock.engine.job;

import io.penstock.engine.bind.TableRules;
import io.penstock.engine.convert.Conversions;
import io.penstock.engine.record.MappingRules;
import io.penstock.engine.record.debezium.ChangeEventSettings;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.config.TableGroups;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.TableName;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** Finds each table's rules: the connector's, overlaid with any {@code tables.<alias>.*}. */
public final class TableRulesLookup {
  private final TableRules defaults;
  private final TableGroups<TableRules> groups;
  private final Set<TableName> changeStreams = ConcurrentHashMap.newKeySet();

  TableRulesLookup(Settings settings, StoreProvider store, boolean changeEvents) {
    defaults = checked(settings, store, changeEvents);
    Set<String> allowed = perTableKeys();
    allowed.addAll(store.capabilities().tableSettings());
    groups =
        new TableGroups<>(
            settings,
            key -> allowed.contains(key) || key.startsWith("column."),
            overrides -> checked(settings.with(overrides), store, changeEvents));
  }

  static void define(ConfigDef definition) {
    TableRules.define(definition);
    MappingRules.define(definition);
    Conversions.define(definition);
  }

  public TableRules rulesOf(TableName table) {
    TableRules rules = groups.of(table).orElse(defaults);
    return changeStreams.contains(table) ? rules.asChangeStream() : rules;
  }

  /** Notes that a table's records have turned out to be change events. */
  public void noteChangeStream(TableName table) {
    changeStreams.add(table);
  }

  /** The rules that any table may have. */
  public Stream<TableRules> all() {
    return Stream.concat(Stream.of(defaults), groups.all());
  }

  /** Whether any table can get anything but inserts. */
  public boolean changesRows() {
    return all().anyMatch(rules -> rules.writes().changesRows());
  }

  private static TableRules checked(Settings settings, StoreProvider store, boolean changeEvents) {
    ChangeEventSettings events = ChangeEventSettings.from(settings);
    TableRules rules = TableRules.from(settings, store, events.mirrors());
    MappingRules.from(rules, changeEvents);
    events.check(rules.writes(), settings);
    return events.unwrappedBySink() && rules.writes().changesRows()
        ? rules.asChangeStream()
        : rules;
  }

  private static Set<String> perTableKeys() {
    ConfigDef definition = new ConfigDef();
    define(definition);
    Set<String> keys = new HashSet<>(definition.names());
    // The connection applies it too, to defaults and text forms.
    keys.remove(SharedSettings.TIMEZONE);
    return keys;
  }
}
