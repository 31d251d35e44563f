package io.penstock.spi.type;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A named place for a value: a field of a record or struct, or the element of a list.
 *
 * @param inferred for a column, whether its type was chosen from values that had no schema
 * @param typeName for an exported field, what its schema calls the type, if not the format's choice
 * @param encodedDefault for a struct's field, the converted value that it gets if a record lacks
 *     it, as {@code ValueCodec} writes it
 */
public record Field(
    String name,
    DataType type,
    boolean nullable,
    boolean inferred,
    @Nullable TypeName typeName,
    @Nullable ByteBuffer encodedDefault) {
  public Field(String name, DataType type, boolean nullable, boolean inferred) {
    this(name, type, nullable, inferred, null, null);
  }

  public Field(String name, DataType type, boolean nullable, @Nullable TypeName typeName) {
    this(name, type, nullable, false, typeName, null);
  }

  public Field(String name, DataType type, boolean nullable) {
    this(name, type, nullable, false);
  }

  public Field withDefault(ByteBuffer encoded) {
    return new Field(name, type, nullable, inferred, typeName, encoded);
  }
}
