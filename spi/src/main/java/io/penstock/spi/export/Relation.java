package io.penstock.spi.export;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.type.Field;
import java.util.List;

/**
 * An immutable description of a {@link Selection}. Two are equal if rows read for one are right for
 * the other.
 */
public interface Relation {
  Selection selection();

  /** All columns. One is nullable unless the store is sure that it holds no null. */
  List<Field> fields();

  /** The columns of the primary key, or none. */
  List<String> key();

  /** Whether the store sees to it that no two rows have the same key. */
  boolean keyIsUnique();

  /** Columns that only place a row, and are exported only if they are asked for by name. */
  default List<String> hidden() {
    return List.of();
  }

  /** False if it can be read in the order of its key alone. */
  default boolean canBeSorted() {
    return true;
  }

  /** Whether a key belongs to one state of the table, so that ranges never show later rows. */
  default boolean keyNamesSnapshot() {
    return false;
  }

  /** Whether the key is unique and made of the table's own columns. */
  default boolean hasOwnUniqueKey() {
    return keyIsUnique() && key().stream().noneMatch(hidden()::contains);
  }

  /** Whether UUIDs are sure to be sorted by their bytes, as a cursor on them needs. */
  default boolean sortsUuidsByBytes() {
    return false;
  }

  /**
   * For a column whose values or elements come as the store's own text, the store's name for their
   * type, such as {@code bit(8)}. Otherwise, or if it is not known, it is empty.
   */
  default String typeOfText(String column) {
    return "";
  }

  default List<String> names() {
    return fields().stream().map(Field::name).toList();
  }

  /** The column of exactly that name. */
  default Field field(String name) {
    for (Field field : fields()) {
      if (field.name().equals(name)) {
        return field;
      }
    }
    throw new FatalException(
        "There is no column \"%s\" in %s. Its columns are: %s."
            .formatted(name, selection(), String.join(", ", names())));
  }
}
