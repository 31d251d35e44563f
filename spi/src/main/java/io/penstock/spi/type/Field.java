package io.penstock.spi.type;

/**
 * A named place for a value: a field of a record or struct, or the element of a list.
 *
 * @param inferred for a column, whether its type was chosen from values that had no schema
 */
public record Field(String name, DataType type, boolean nullable, boolean inferred) {
  public Field(String name, DataType type, boolean nullable) {
    this(name, type, nullable, false);
  }
}
