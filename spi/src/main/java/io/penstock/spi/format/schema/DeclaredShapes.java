package io.penstock.spi.format.schema;

import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Declares the shapes of record types, with one instance for all that have equal fields. What no
 * {@link DataType} describes is declared as JSON. It belongs to one thread.
 */
public final class DeclaredShapes {
  private final Map<List<Field>, Shape> shapes = new RecentlyUsed<>();

  /** How many more nested types the current field may have. */
  private int budget;

  public Shape of(SourceType record) {
    if (record.childCount() > Shape.MAX_FIELDS) {
      throw Shape.tooWide();
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < record.childCount(); i++) {
      fields.add(field(record.names().get(i), record.child(i)));
    }
    return shapes.computeIfAbsent(fields, Shape::declared);
  }

  Shape ofScalar(SourceType type) {
    return shapes.computeIfAbsent(List.of(field(Format.SCALAR, type)), Shape::declared);
  }

  private Field field(String name, SourceType field) {
    budget = Shape.MAX_FIELDS;
    DataType type = declare(field, 1);
    // A recursive type is caught here too, as one that is too deep.
    return new Field(name, budget < 0 ? DataType.JSON : type, field.isOptional());
  }

  private DataType declare(SourceType type, int depth) {
    budget = depth > Value.MAX_DEPTH ? -1 : budget - 1;
    if (budget < 0) {
      return DataType.JSON;
    }
    LogicalType logical = type.logical();
    if (logical != null) {
      return logical.declared();
    }
    return switch (type.form()) {
      case NULL -> DataType.JSON;
      case BOOLEAN -> DataType.BOOLEAN;
      case INT8 -> DataType.INT8;
      case INT16 -> DataType.INT16;
      case INT32 -> DataType.INT32;
      case INT64 -> DataType.INT64;
      case FLOAT32 -> DataType.FLOAT32;
      case FLOAT64 -> DataType.FLOAT64;
      case STRING -> DataType.TEXT;
      case BYTES -> DataType.BYTES;
      case FIXED -> DataType.bytes(type.size());
      case ENUM -> DataType.enumOf(type.names());
      case ARRAY -> DataType.list(declare(type.child(0), depth + 1), type.child(0).isOptional());
      case MAP ->
          DataType.map(
              declare(type.child(0), depth + 1),
              declare(type.child(1), depth + 1),
              type.child(1).isOptional());
      case STRUCT -> struct(type, depth);
      case UNION -> union(type, depth);
    };
  }

  private DataType struct(SourceType type, int depth) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < type.childCount() && budget >= 0; i++) {
      SourceType field = type.child(i);
      fields.add(new Field(type.names().get(i), declare(field, depth + 1), field.isOptional()));
    }
    return fields.isEmpty() ? DataType.JSON : DataType.struct(fields);
  }

  private DataType union(SourceType type, int depth) {
    for (int i = 0; i < type.childCount() && !type.isMixed(); i++) {
      if (type.child(i).form() != Form.NULL) {
        return declare(type.child(i), depth + 1);
      }
    }
    return DataType.JSON;
  }
}
