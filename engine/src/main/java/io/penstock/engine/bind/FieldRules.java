package io.penstock.engine.bind;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.DataTypes;
import io.penstock.spi.type.NameMatcher;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** The settings that say which fields are loaded, and what becomes of those with no column. */
public final class FieldRules {
  private static final String AUTO_CREATE = "auto.create";

  public static final String MAX_COLUMNS = "auto.max.columns";

  /** The suffix of {@code column.<name>.type}. */
  public static final String TYPE_HINT = "type";

  public static final String UNKNOWN_FIELDS = SharedSettings.UNKNOWN_FIELDS;

  /** Why a record with a value in an unknown field is rejected. */
  public static final String NO_COLUMN =
      "the table has no column for this field; add one, or set %s=true or %s=ignore"
          .formatted(SharedSettings.AUTO_EVOLVE, UNKNOWN_FIELDS);

  private static final String COLUMN_NAMES = "column.names";
  private static final String SNAKE_CASE = "snake_case";

  private final StoreProvider store;
  private final boolean createsTables;
  private final boolean addsColumns;
  private final boolean ignoresUnknown;
  private final boolean renamesColumns;

  private final Map<String, DataType> typeHints = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public FieldRules(Settings settings, StoreProvider store) {
    this.store = store;
    createsTables = settings.getBoolean(AUTO_CREATE);
    addsColumns = settings.getBoolean(SharedSettings.AUTO_EVOLVE);
    ignoresUnknown = settings.getString(UNKNOWN_FIELDS).equals("ignore");

    renamesColumns = settings.getString(COLUMN_NAMES).equals(SNAKE_CASE);
    settings
        .perColumn(TYPE_HINT)
        .forEach((column, type) -> typeHints.put(column, parseHint(column, type)));
  }

  static void define(ConfigDef definition) {
    new SettingGroup(definition, "Tables")
        .add(
            AUTO_CREATE,
            ConfigDef.Type.BOOLEAN,
            false,
            "Whether to create a table that does not exist. Its columns come from the records' schema, or are inferred from their values if there is no schema.")
        .add(
            SharedSettings.AUTO_EVOLVE,
            ConfigDef.Type.BOOLEAN,
            false,
            "Whether to alter a table to fit the records. Penstock adds a column for each new field. It also widens a column when a value does not fit, if the column's type was inferred, or if the schema declares a wider number or text type.")
        .choice(
            COLUMN_NAMES,
            "How to name the columns that Penstock creates. `unchanged` uses the field's name, and `snake_case` turns `userId` into `user_id`.",
            "unchanged",
            SNAKE_CASE)
        .choice(
            UNKNOWN_FIELDS,
            "What to do when a record has a non-null field that matches no column: `reject` the record, `ignore` the field, or collect such fields in one JSON `column`.",
            "reject",
            "ignore",
            "column");
  }

  /** Fails unless the missing table may be created. */
  public void requireCreates(TableName table) {
    if (!createsTables) {
      throw new FatalException(
          ("Table %s does not exist (names are case-sensitive). Create it, or set" + " %s=true.")
              .formatted(table, AUTO_CREATE));
    }
  }

  public boolean addsColumns() {
    return addsColumns;
  }

  boolean renamesColumns() {
    return renamesColumns;
  }

  /** The name of a column that is made for this field. */
  public String newColumnName(String field) {
    return renamesColumns ? NameMatcher.snakeCase(field) : field;
  }

  public boolean ignoresUnknown() {
    return ignoresUnknown;
  }

  /** The type given for a column, under any spelling of its name. */
  public @Nullable DataType typeHint(String column) {
    DataType exact = typeHints.get(column);
    return exact != null
        ? exact
        : typeHints.entrySet().stream()
            .filter(hint -> NameMatcher.areSpellingsOfOneName(newColumnName(hint.getKey()), column))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(null);
  }

  /** Why the store cannot have a column of this name, or null if it can. */
  @Nullable String columnNameProblem(String field) {
    try {
      store.checkColumnName(field);
      return null;
    } catch (BadRowException e) {
      return e.reason().redacted();
    }
  }

  private static DataType parseHint(String column, String type) {
    try {
      return DataTypes.parse(type);
    } catch (IllegalArgumentException e) {
      throw FatalException.ofSetting(
          Settings.columnKey(column, TYPE_HINT), String.valueOf(e.getMessage()));
    }
  }
}
