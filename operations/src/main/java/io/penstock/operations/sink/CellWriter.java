package io.penstock.operations.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.json.JsonValueReader;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Table;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's values as {@link Cells}, in one spelling for all that a store may make of a
 * value. So what was sent and what is read back have the same bytes. It belongs to one thread.
 */
public final class CellWriter {
  @SuppressWarnings("ArrayRecordComponent") // None is compared as a whole, or changed.
  private record Member(byte[] name, Value value, @Nullable DataType type) {}

  private static final Comparator<Member> BY_NAME =
      (one, other) -> Arrays.compareUnsigned(one.name(), other.name());

  private final DataType[] types;
  private final boolean[] isNested;
  private final boolean[] padsWithSpaces;
  private final JsonValueWriter writer = new JsonValueWriter();
  private final JsonValueReader reader = new JsonValueReader();
  private final Value scratch = new Value();
  private final Value document = new Value();
  private final ByteSink text = new ByteSink(64);

  public CellWriter(Table table) {
    types = table.columns().stream().map(Column::type).toArray(DataType[]::new);
    isNested = new boolean[types.length];
    padsWithSpaces = new boolean[types.length];
    for (int i = 0; i < types.length; i++) {
      isNested[i] = types[i].kind() == TypeKind.JSON || !types[i].fields().isEmpty();
      padsWithSpaces[i] =
          types[i].kind() == TypeKind.TEXT
              && types[i].size() != DataType.UNBOUNDED
              && table instanceof KeyedTable keyed
              && !keyed.comparesTextBytewise(i);
    }
  }

  public void write(int column, Value value, ByteSink out) {
    if (value.isMissing()) {
      Cells.putNull(out);
      return;
    }
    DataType type = types[column];
    int start = Cells.begin(out);
    if (isNested[column]) {
      writeNested(value, type, out);
    } else {
      writeScalar(value, type, out);
      if (padsWithSpaces[column]) {
        stripEnd(' ', start, out);
      }
    }
    Cells.end(start, out);
  }

  private void writeScalar(Value value, DataType type, ByteSink out) {
    switch (value.kind()) {
      case DECIMAL, BIG_DECIMAL -> {
        int start = out.size();
        writer.writeBare(value, out);
        if (value.kind() == ValueKind.DECIMAL
            ? value.scale() > 0
            : value.asBigDecimal().scale() > 0) {
          stripEnd('0', start, out);
          stripEnd('.', start, out);
        }
      }
      case FLOAT, DOUBLE -> {
        // Some stores have no negative zero, and adding zero removes the sign.
        if (type.kind() == TypeKind.FLOAT32) {
          scratch.setFloat((float) value.asDouble() + 0f);
        } else {
          scratch.setDouble(value.asDouble() + 0d);
        }
        writer.writeBare(scratch, out);
      }
      case TEXT, BYTES -> {
        // A column of fixed length may pad its values with zeros.
        int length = value.length();
        while (type.size() != DataType.UNBOUNDED
            && length > 0
            && value.bytes()[value.offset() + length - 1] == 0) {
          length--;
        }
        if (type.kind() == TypeKind.BYTES) {
          scratch.setSlice(ValueKind.BYTES, value.bytes(), value.offset(), length);
          writer.writeBare(scratch, out);
        } else {
          out.put(value.bytes(), value.offset(), length);
        }
      }
      default -> writer.writeBare(value, out);
    }
  }

  /** JSON, with the members of objects sorted. The type is null inside a document. */
  private void writeNested(Value value, @Nullable DataType type, ByteSink out) {
    if (value.isMissing()) {
      writer.write(value, out);
    } else if (type != null && type.kind() == TypeKind.JSON) {
      boolean isUnparsed = value.kind() == ValueKind.JSON || value.kind() == ValueKind.TEXT;
      writeNested(isUnparsed ? parsed(value) : value, null, out);
    } else if (value.kind() == ValueKind.MAP) {
      writeObject(membersOfMap(value, type), out);
    } else if (value.kind() == ValueKind.LIST && type != null && type.kind() == TypeKind.STRUCT) {
      // It is sent as a list, and read back as a map.
      writeObject(membersOfStruct(value, type), out);
    } else if (value.kind() == ValueKind.LIST) {
      writeList(value, type, out);
    } else if (type == null) {
      writeInDocument(value, out);
    } else if (value.kind() == ValueKind.TEXT || value.kind() == ValueKind.BYTES) {
      text.truncate(0);
      writeScalar(value, type, text);
      writeQuoted(text.array(), text.size(), out);
    } else {
      writeScalar(value, type, out);
    }
  }

  private void writeList(Value list, @Nullable DataType type, ByteSink out) {
    out.putByte('[');
    for (int i = 0; i < list.size(); i++) {
      if (i > 0) {
        out.putByte(',');
      }
      Value child = list.child(i);
      boolean keepsType =
          type == null || (type.kind() == TypeKind.ARRAY && child.kind() == ValueKind.LIST);
      writeNested(child, keepsType ? type : requireNonNull(type).element(), out);
    }
    out.putByte(']');
  }

  /** A store may sort the members, and keep only the last of those that have one name. */
  private void writeObject(Member[] members, ByteSink out) {
    Arrays.sort(members, BY_NAME);
    out.putByte('{');
    for (int i = 0; i < members.length; i++) {
      Member member = members[i];
      boolean isLast = i == members.length - 1;
      if (isLast || !Arrays.equals(member.name(), members[i + 1].name())) {
        writeQuoted(member.name(), member.name().length, out);
        out.putByte(':');
        writeNested(member.value(), member.type(), out);
        if (!isLast) {
          out.putByte(',');
        }
      }
    }
    out.putByte('}');
  }

  private Member[] membersOfMap(Value map, @Nullable DataType type) {
    Member[] members = new Member[map.size() / 2];
    for (int i = 0; i < members.length; i++) {
      text.truncate(0);
      writer.writeBare(map.child(2 * i), text);
      DataType memberType =
          type == null ? null : requireNonNullElse(type.memberType(text.text()), DataType.JSON);
      members[i] = new Member(text.drain(), map.child(2 * i + 1), memberType);
    }
    return members;
  }

  private static Member[] membersOfStruct(Value list, DataType type) {
    Member[] members = new Member[list.size()];
    for (int i = 0; i < members.length; i++) {
      Field field = type.fields().get(i);
      members[i] = new Member(field.name().getBytes(UTF_8), list.child(i), field.type());
    }
    return members;
  }

  /** A store may respell a document's numbers, but not one that is a long. */
  private void writeInDocument(Value scalar, ByteSink out) {
    switch (scalar.kind()) {
      case TEXT -> writer.write(scalar, out);
      case NUMBER -> out.put(number(scalar.asString()).getBytes(UTF_8));
      default -> writer.writeBare(scalar, out);
    }
  }

  private static String number(String text) {
    try {
      BigDecimal number = new BigDecimal(text).stripTrailingZeros();
      return Math.abs(number.scale()) <= 40 ? number.toPlainString() : number.toString();
    } catch (NumberFormatException | ArithmeticException hugeExponent) {
      return text;
    }
  }

  /** A column that is JSON only by convention may hold any text. It lasts until the next call. */
  private Value parsed(Value json) {
    try {
      reader.read(json.bytes(), json.offset(), json.length(), document);
      return document;
    } catch (BadRowException notJson) {
      return json;
    }
  }

  private void writeQuoted(byte[] utf8, int length, ByteSink out) {
    scratch.setSlice(ValueKind.TEXT, utf8, 0, length);
    writer.write(scratch, out);
  }

  private static void stripEnd(char padding, int start, ByteSink text) {
    while (text.size() > start && text.array()[text.size() - 1] == padding) {
      text.truncate(text.size() - 1);
    }
  }
}
