package io.penstock.exporter.event;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeName;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A column as the field of a record.
 *
 * @param conversion sets its second value to the field's form of the first, which is not null
 */
record EventColumn(Field field, BiConsumer<Value, Value> conversion) {
  static EventColumn unchanged(Field field) {
    return new EventColumn(field, (from, into) -> into.copyFrom(from));
  }

  /** The column as its bare text. */
  static EventColumn asText(Field column, @Nullable TypeName typeName) {
    JsonValueWriter spelling = new JsonValueWriter();
    return spelled(column, typeName, spelling::writeBare);
  }

  static EventColumn spelled(
      Field column, @Nullable TypeName typeName, BiConsumer<Value, ByteSink> spelling) {
    ByteSink text = new ByteSink(64);
    return new EventColumn(
        new Field(column.name(), DataType.TEXT, column.nullable(), typeName),
        (from, into) -> {
          if (from.kind() == ValueKind.TEXT || from.kind() == ValueKind.JSON) {
            into.setSlice(ValueKind.TEXT, from.bytes(), from.offset(), from.length());
            return;
          }
          text.truncate(0);
          spelling.accept(from, text);
          byte[] bytes = into.buffer(text.size());
          System.arraycopy(text.array(), 0, bytes, 0, text.size());
          into.setSlice(ValueKind.TEXT, bytes, 0, text.size());
        });
  }

  /** An array of such elements. It keeps any further dimensions, for the format to judge. */
  static EventColumn listOf(Field column, EventColumn element) {
    return new EventColumn(
        new Field(column.name(), DataType.list(element.field()), column.nullable()),
        element::convertElements);
  }

  void convert(Value from, Value into) {
    if (from.isMissing()) {
      into.setNull();
    } else {
      conversion.accept(from, into);
    }
  }

  private void convertElements(Value list, Value into) {
    into.setList();
    for (int i = 0; i < list.size(); i++) {
      if (list.child(i).kind() == ValueKind.LIST) {
        convertElements(list.child(i), into.addChild());
      } else {
        convert(list.child(i), into.addChild());
      }
    }
  }
}
