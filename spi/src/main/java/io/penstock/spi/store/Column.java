package io.penstock.spi.store;

import io.penstock.spi.type.DataType;
import java.util.List;

/**
 * A column as the catalog describes it.
 *
 * @param nullable false only if the store is sure to refuse a null
 * @param inferred whether it was created from an inferred {@code Field}, and still has the mark
 */
public record Column(String name, DataType type, boolean nullable, Fill fill, boolean inferred) {
  public Column(String name, DataType type, boolean nullable, Fill fill) {
    this(name, type, nullable, fill, false);
  }

  /** The names of those that a row can give a value. */
  public static List<String> writableNames(List<Column> columns) {
    return columns.stream()
        .filter(column -> column.fill != Fill.GENERATED)
        .map(Column::name)
        .toList();
  }

  /** What the store puts in the column by itself. */
  public enum Fill {
    /** Nothing: an absent field is sent as null. */
    NONE,
    /** A default or an identity: the column is left out of rows that lack the field. */
    DEFAULT,
    /** Always computed: the column is never sent, and a field of its name is skipped. */
    GENERATED
  }
}
