package io.penstock.spi.type;

import org.jspecify.annotations.Nullable;

/**
 * A named place for a value: a field of a record or struct, or the element of a list.
 *
 * @param inferred for a column, whether its type was chosen from values that had no schema
 * @param typeName for an exported field, what its schema calls the type, if not the format's choice
 */
public record Field(
    String name, DataType type, boolean nullable, boolean inferred, @Nullable TypeName typeName) {
  public Field(String name, DataType type, boolean nullable, boolean inferred) {
    this(name, type, nullable, inferred, null);
  }

  public Field(String name, DataType type, boolean nullable, @Nullable TypeName typeName) {
    this(name, type, nullable, false, typeName);
  }

  public Field(String name, DataType type, boolean nullable) {
    this(name, type, nullable, false);
  }
}
