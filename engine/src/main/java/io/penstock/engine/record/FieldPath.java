package io.penstock.engine.record;

import io.penstock.spi.json.JsonValueReader;
import io.penstock.spi.row.ExtraFields;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a nested field in rows. It belongs to one thread. */
public final class FieldPath {
  private final List<String> names;
  private final byte[][] encodedNames;
  private final Value absent = new Value();
  private final Value expanded = new Value();
  private final JsonValueReader json = new JsonValueReader();
  private @Nullable Shape lastShape;
  private int topField;

  FieldPath(List<String> names) {
    this.names = names;
    this.encodedNames =
        names.stream().map(name -> name.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
  }

  public static FieldPath of(String... names) {
    return new FieldPath(List.of(names));
  }

  /** The value, to be read only: null if one on the way is null, absent if one is not there. */
  public Value in(Row row) {
    if (row.shape() != lastShape) {
      lastShape = row.shape();
      topField = lastShape.names().indexOf(names.get(0));
    }
    Value value = topField < 0 ? extraIn(row) : row.value(topField);
    for (int depth = 1; depth < encodedNames.length && !value.isMissing(); depth++) {
      value = entryOf(value, encodedNames[depth]);
    }
    return value;
  }

  /** The type that a schema declares for the field, if it does. */
  @Nullable DataType typeIn(Shape shape) {
    int top = shape.names().indexOf(names.get(0));
    Field field = top < 0 ? null : shape.declaration(top);
    DataType type = field == null ? null : field.type();
    for (String name : names.subList(1, names.size())) {
      type = type == null ? null : type.memberType(name);
    }
    return type;
  }

  /** Whether a map lies on the way, so that a row may lack the field despite its schema. */
  boolean crossesMap(Shape shape) {
    return IntStream.range(1, names.size())
        .mapToObj(depth -> new FieldPath(names.subList(0, depth)).typeIn(shape))
        .anyMatch(type -> type != null && type.kind() == TypeKind.MAP);
  }

  private Value extraIn(Row row) {
    ExtraFields extras = row.extras();
    for (int i = 0; extras != null && i < extras.size(); i++) {
      if (extras.name(i).equals(names.get(0))) {
        return extras.value(i);
      }
    }
    return absent;
  }

  private Value entryOf(Value container, byte[] name) {
    Value map = container;
    if (map.kind() == ValueKind.JSON) {
      json.read(map.bytes(), map.offset(), map.length(), expanded);
      map = expanded;
    }
    Value entry = map.entry(name);
    return entry == null ? absent : entry;
  }
}
