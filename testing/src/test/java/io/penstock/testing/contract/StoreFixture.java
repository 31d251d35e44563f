package io.penstock.testing.contract;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * An empty database of one store, with its own ways to make and read tables. Tables are named as
 * settings name them: {@code table} or {@code schema.table}, with quotes around a part with a dot.
 */
public interface StoreFixture extends AutoCloseable {
  /** Where stores differ. The contract tests the outcome both with and without each. */
  enum Capability {
    NUL_IN_TEXT,
    UNIQUE_KEYS,
    /** One transaction can suspend foreign keys. */
    SUSPENDS_FOREIGN_KEYS,
    /** A unique key can be NULLS NOT DISTINCT. */
    EQUAL_NULLS,
    /** Names are not limited to 63 bytes. */
    LONG_NAMES
  }

  /** What most stores have no trouble with. The contract tests what happens instead. */
  enum Limit {
    LISTS_AS_JSON,
    NO_NAN,
    NO_INFINITY,
    NO_NEGATIVE_ZERO,
    NO_SCHEMAS,
    /** Penstock cannot keep other writers out of a table. */
    NO_TABLE_LOCKS,
    /** No column has a default or is computed. */
    NO_DEFAULTS,
    ONLY_APPENDS,
    /** In place of 63 bytes. */
    NAMES_OF_64_CHARACTERS
  }

  boolean has(Capability capability);

  default Set<Limit> limits() {
    return Set.of();
  }

  /** Whether a float column keeps the value, which is in JSON. */
  default boolean keepsFloat(String json) {
    return !(json.contains("NaN") && limits().contains(Limit.NO_NAN))
        && !(json.contains("Infinity") && limits().contains(Limit.NO_INFINITY))
        && !(json.equals("-0.0") && limits().contains(Limit.NO_NEGATIVE_ZERO));
  }

  /** Whether a column can hold the value, which is in JSON and may be {@code null}. */
  default boolean holds(ColumnType type, String json) {
    return (type != ColumnType.FLOAT32 && type != ColumnType.FLOAT64) || keepsFloat(json);
  }

  /** What a list column holds for an absent field: an empty list, where it cannot hold null. */
  default String nullList() {
    return holds(ColumnType.TEXT_LIST, "null") ? null : "[]";
  }

  /** Whether each statement takes so long that tests must be kept small. */
  default boolean isEmulated() {
    return false;
  }

  /** The connector's settings for reaching this database. */
  Map<String, String> settings();

  void createSchema(String schema);

  void createTable(String table, ColumnSpec... columns);

  void addColumn(String table, ColumnSpec column);

  void emptyTable(String table);

  void dropTable(String table);

  /** The names of the tables in the default schema. */
  List<String> tables();

  List<String> columns(String table);

  /**
   * The committed rows in any order, with these columns or else all. Each value is null or spelt as
   * {@link Spelling} has it.
   */
  List<List<String>> rows(String table, String... columns);

  /** As {@link #rows}, for a table that may not fit in memory. */
  default void scan(String table, Consumer<List<String>> visitor, String... columns) {
    rows(table, columns).forEach(visitor);
  }

  @Override
  void close();
}
