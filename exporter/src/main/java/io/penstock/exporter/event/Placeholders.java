package io.penstock.exporter.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;

/**
 * What stands for a large value that an update left unchanged. These are Debezium's placeholders.
 * Where Debezium has none and sends null, they follow its pattern, so that a null is always real.
 */
final class Placeholders {
  private static final String TEXT = "__debezium_unavailable_value";
  private static final byte[] BYTES = TEXT.getBytes(UTF_8);
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private Placeholders() {}

  /** The placeholder for a column of this type, in the form of its field. */
  static Value of(DataType type, EventColumn column, boolean hasSchema) {
    Value placeholder = new Value();
    DataType form = column.field().type();
    boolean isList = Carrier.of(form) == Carrier.LIST;
    DataType scalarForm = isList ? form.element() : form;
    DataType scalar = isList ? type.element() : type;
    Carrier carrier = Carrier.of(scalarForm);
    boolean isGeometry = scalarForm.memberType("wkb") != null;
    if (!hasSchema || carrier == Carrier.TEXT || carrier == Carrier.BYTES || isGeometry) {
      if (isList) {
        placeholder.setList();
      }
      setText(scalar, scalarForm, isList ? placeholder.addChild() : placeholder);
    } else if (isList && scalar.kind() == TypeKind.TEXT) {
      setNumbers(scalarForm, placeholder);
    } else {
      Value plain = new Value();
      if (isList) {
        setNumbers(scalar, plain);
      } else {
        // Of the other types, only a decimal can be large.
        plain.setDecimal(new BigDecimal(new BigInteger(BYTES), type.scale()));
      }
      column.convert(plain, placeholder);
    }
    return placeholder;
  }

  private static void setText(DataType type, DataType form, Value into) {
    if (type.kind() == TypeKind.UUID) {
      into.setText(UUID.nameUUIDFromBytes(BYTES).toString());
    } else if (type.equals(DataType.HSTORE)) {
      into.setText("{\"%s\":\"%s\"}".formatted(TEXT, TEXT));
    } else if (form.kind() == TypeKind.STRUCT) {
      setGeometry(form, into);
    } else {
      into.setSlice(form.kind() == TypeKind.BYTES ? ValueKind.BYTES : ValueKind.TEXT, BYTES);
    }
  }

  private static void setGeometry(DataType form, Value into) {
    into.setMap();
    for (Field field : form.fields()) {
      Value member = PostgresTexts.member(field.name(), into);
      switch (field.type().kind()) {
        case BYTES -> member.setSlice(ValueKind.BYTES, BYTES);
        case FLOAT64 -> member.setDouble(0);
        default -> member.setNull();
      }
    }
  }

  /** One element for each byte of the text, or for booleans each bit. */
  private static void setNumbers(DataType element, Value list) {
    list.setList();
    for (byte code : BYTES) {
      switch (element.kind()) {
        case BOOLEAN -> {
          for (int bit = 0; bit < Byte.SIZE; bit++) {
            list.addChild().setBoolean((code >> bit & 1) != 0);
          }
        }
        case FLOAT32 -> list.addChild().setFloat(code);
        case FLOAT64 -> list.addChild().setDouble(code);
        case DECIMAL -> list.addChild().setDecimal(code, element.scale());
        case DATE -> list.addChild().setDate(code);
        case TIME -> list.addChild().setTime(code * NANOS_PER_SECOND);
        case TIMESTAMP -> list.addChild().setTimestamp(code, 0);
        case INSTANT -> list.addChild().setInstant(code, 0);
        default -> list.addChild().setLong(code);
      }
    }
  }
}
