package io.penstock.spi.format.schema;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field, made ready for writing its values in a format that has schemas. */
public record TargetType(
    String name,
    DataType type,
    boolean nullable,
    @Nullable TypeName typeName,
    Carrier carrier,
    List<TargetType> children) {
  public static List<TargetType> of(List<Field> fields) {
    return fields.stream()
        .map(
            field ->
                new TargetType(
                    field.name(),
                    field.type(),
                    field.nullable(),
                    field.typeName(),
                    Carrier.of(field.type()),
                    of(field.type().fields())))
        .toList();
  }

  /** Tells a value from a null, and refuses what the schema has no place for. */
  public boolean isPresent(Value value) {
    if (value.kind() == ValueKind.LIST && carrier != Carrier.LIST) {
      throw new BadRowException("this format's arrays have one dimension, and the value has more");
    }
    if (value.isMissing() && !nullable) {
      throw new BadRowException("the value is null, but the store declares the column NOT NULL");
    }
    return !value.isMissing();
  }
}
