package io.penstock.engine.bind;

import io.penstock.engine.convert.Conversions;
import io.penstock.engine.convert.infer.InferredTypes;
import io.penstock.spi.config.Settings;
import io.penstock.spi.store.KeyOptions;
import io.penstock.spi.store.StoreProvider;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.config.ConfigDef;

/**
 * All the settings that can differ from table to table.
 *
 * @param sentColumns gathers the columns that rows have been sent with; the store fills the others
 * @param isChangeStream whether the table mirrors a source table from Debezium's events, whole or
 *     unwrapped. It can turn true when the records show it; the table is then described again.
 */
public record TableRules(
    Settings settings,
    FieldRules fields,
    WriteRules writes,
    InferredTypes inferredTypes,
    Set<String> sentColumns,
    boolean isChangeStream) {

  public static void define(ConfigDef definition) {
    FieldRules.define(definition);
    WriteRules.define(definition);
  }

  public static TableRules from(Settings settings, StoreProvider store, boolean changeEvents) {
    FieldRules fields = new FieldRules(settings, store);
    WriteRules writes = WriteRules.from(settings, store, changeEvents);
    return new TableRules(
        settings,
        fields,
        writes,
        new InferredTypes(
            new Conversions(settings), store.inferenceLimits(settings), writes.versionColumn()),
        ConcurrentHashMap.newKeySet(),
        changeEvents);
  }

  /** These rules for a table whose records have turned out to be change events. */
  public TableRules asChangeStream() {
    return new TableRules(settings, fields, writes, inferredTypes, sentColumns, true);
  }

  public Conversions conversions() {
    return inferredTypes.conversions();
  }

  public KeyOptions keying() {
    return writes.keying(isChangeStream);
  }
}
