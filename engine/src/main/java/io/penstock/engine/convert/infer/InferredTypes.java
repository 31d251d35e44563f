package io.penstock.engine.convert.infer;

import io.penstock.engine.convert.Conversions;
import io.penstock.spi.row.Typing;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The types that may be inferred for one table's columns. All threads share it.
 *
 * @param versionColumn the column whose values are compared, which text would do wrongly
 * @param sampled the types of new columns, by field, if they were inferred before the load from
 *     more records than a block has
 */
public record InferredTypes(
    Conversions conversions,
    InferenceLimits limits,
    @Nullable String versionColumn,
    Map<String, DataType> sampled) {
  private static final int MICROS = 6;

  /** What a store with no UUID type creates for one. */
  private static final DataType UUID_AS_TEXT = DataType.text(36);

  /** Those that hold only some values, the preferred ones first. Text and JSON hold all. */
  private static final List<DataType> NARROW =
      List.of(
          DataType.BOOLEAN,
          DataType.INT64,
          DataType.ANY_DECIMAL,
          DataType.FLOAT64,
          DataType.DATE,
          DataType.time(MICROS),
          DataType.timestamp(MICROS),
          DataType.instant(MICROS),
          DataType.UUID,
          DataType.list(DataType.TEXT, true),
          DataType.list(DataType.INT64, true),
          DataType.list(DataType.BOOLEAN, true));

  public InferredTypes(
      Conversions conversions, InferenceLimits limits, @Nullable String versionColumn) {
    this(conversions, limits, versionColumn, new ConcurrentHashMap<>());
  }

  /**
   * Whether a new column needs the mark of an inferred one, as a later value may not fit the type
   * that was chosen for it. Even a declared decimal may leave the choice of its scale to the store.
   */
  public boolean needsMark(DataType type, boolean isDeclared) {
    return isDeclared
        ? type.equals(DataType.ANY_DECIMAL) && !type.equals(limits.decimal())
        : NARROW.contains(type);
  }

  /** A type's name in messages, as in {@code column.<name>.type} but with no sizes. */
  public static String nameOf(DataType type) {
    return switch (type.kind()) {
      case INT -> type.size() == Long.SIZE ? "bigint" : "int";
      case FLOAT32 -> "real";
      case FLOAT64 -> "double";
      case INSTANT -> "timestamptz";
      case LIST, ARRAY -> nameOf(type.element()) + "[]";
      default -> type.kind().name().toLowerCase(Locale.ROOT);
    };
  }

  /** The narrow types that a new column may get. */
  List<DataType> candidatesFor(String column) {
    boolean isVersion = column.equalsIgnoreCase(versionColumn);
    return NARROW.stream()
        .filter(type -> isVersion || !limits.avoided().contains(type.kind()))
        .toList();
  }

  public ExactFit fit(String column, DataType type, Typing typing) {
    return new ExactFit(column, type, typing, conversions, limits);
  }

  /**
   * The inferred type for which the store creates a column of this type. It is null if there is
   * none, which means that somebody has changed the column since.
   */
  public @Nullable DataType inferredAs(DataType stored) {
    DataType type = stored;
    if (stored.takesBooleans()) {
      type = stored.size() == Byte.SIZE ? DataType.BOOLEAN : DataType.signed(stored.size());
    } else if (stored.equals(limits.decimal())) {
      type = DataType.ANY_DECIMAL;
    } else if (stored.equals(UUID_AS_TEXT)) {
      type = DataType.UUID;
    } else if (stored.kind() == TypeKind.LIST || stored.kind() == TypeKind.ARRAY) {
      type = DataType.list(stored.element(), true);
    }
    return NARROW.contains(type) ? type : null;
  }
}
