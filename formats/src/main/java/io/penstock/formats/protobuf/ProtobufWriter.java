package io.penstock.formats.protobuf;

import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import com.google.protobuf.CodedOutputStream;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Content;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/**
 * Writes rows by the schema that {@link ProtobufSchemaBuilder} makes, behind its id. Each length is
 * filled in afterwards, which {@link CodedOutputStream} cannot do.
 */
final class ProtobufWriter implements RowWriter {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long BILLION = 1_000_000_000;
  private static final int FIRST_MESSAGE = 0;

  private final ByteSink out = new ByteSink(256);
  private final JsonValueWriter spelling = new JsonValueWriter();
  private final byte[] prefix;
  private final Step[] steps;

  /** A field with its number, and the steps of its members if they are written one by one. */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  private record Step(TargetType field, int number, Content content, Step[] members) {}

  ProtobufWriter(
      byte[] prefix,
      List<TargetType> fields,
      List<Content> contents,
      ProtobufSchemaBuilder schema) {
    this.prefix = prefix;
    steps = plan(fields, contents, schema.numbersOf(fields), schema);
  }

  private static Step[] plan(
      List<TargetType> fields,
      List<Content> contents,
      FieldNumbers numbers,
      ProtobufSchemaBuilder schema) {
    Step[] planned = new Step[fields.size()];
    for (int i = 0; i < planned.length; i++) {
      TargetType field = fields.get(i);
      Step[] inner =
          contents.get(i) instanceof Content.Members members
              ? plan(field.children(), members.contents(), schema.numbersIn(field), schema)
              : new Step[0];
      planned[i] = new Step(field, numbers.ofFields().get(i), contents.get(i), inner);
    }
    return planned;
  }

  @Override
  public byte[] write(Row row) {
    out.truncate(0);
    out.put(prefix);
    out.putByte(FIRST_MESSAGE);
    writeFields(steps, row);
    return out.drain();
  }

  private void writeFields(Step[] fields, Row row) {
    for (Step step : fields) {
      if (step.content() instanceof Content.Members) {
        int start = open(step.number());
        writeFields(step.members(), row);
        close(start);
        continue;
      }
      try {
        writeField(step.field(), step.number(), step.content().in(row));
      } catch (BadRowException e) {
        throw e.inColumn(step.field().name());
      }
    }
  }

  private void writeField(TargetType field, int number, Value value) {
    if (!field.isPresent(value)) {
      return;
    }
    if (ProtobufSchemaBuilder.wrapsField(field)) {
      int start = open(number);
      write(field, 1, value);
      close(start);
    } else {
      write(field, number, value);
    }
  }

  private void writeElement(TargetType element, int number, Value value) {
    if (ProtobufSchemaBuilder.wrapsElement(element)) {
      int start = open(number);
      writeField(element, 1, value);
      close(start);
    } else {
      writeField(element, number, value);
    }
  }

  private void write(TargetType target, int number, Value value) {
    switch (target.carrier()) {
      case BOOLEAN -> writeNumber(number, value.asBoolean() ? 1 : 0);
      case INT8, INT16, INT32, INT64 -> writeNumber(number, value.asLong());
      case FLOAT32 -> {
        writeTag(number, WIRETYPE_FIXED32);
        out.putInt(Integer.reverseBytes(Float.floatToRawIntBits((float) value.asDouble())));
      }
      case FLOAT64 -> {
        writeTag(number, WIRETYPE_FIXED64);
        out.putLong(Long.reverseBytes(Double.doubleToRawLongBits(value.asDouble())));
      }
      case DECIMAL -> writeDecimal(target.type(), number, value);
      case TEXT -> writeText(number, value);
      case BYTES -> writeBytes(number, value.bytes(), value.offset(), value.length());
      case DAYS -> writeDate(number, value.asLong());
      case COUNT -> writeTime(target.type(), number, value);
      case LIST -> {
        for (int i = 0; i < value.size(); i++) {
          writeElement(target.children().get(0), number, value.child(i));
        }
      }
      case MAP -> {
        for (int i = 0; i < value.size(); i += 2) {
          int start = open(number);
          writeText(1, value.child(i));
          writeElement(target.children().get(1), 2, value.child(i + 1));
          close(start);
        }
      }
      case STRUCT -> {
        int start = open(number);
        for (int i = 0; i < target.children().size(); i++) {
          writeField(target.children().get(i), i + 1, value.child(2 * i + 1));
        }
        close(start);
      }
    }
  }

  private void writeDecimal(DataType type, int number, Value value) {
    BigDecimal decimal = Carrier.decimal(value, type);
    if (ProtobufSchemaBuilder.isUint64(type)) {
      writeNumber(number, decimal.longValue());
      return;
    }
    byte[] unscaled = decimal.unscaledValue().toByteArray();
    int start = open(number);
    writeBytes(1, unscaled, 0, unscaled.length);
    writeNumber(2, Carrier.precision(type));
    writeNumber(3, type.scale());
    close(start);
  }

  private void writeDate(int number, long day) {
    requireYear(day >= FIRST_DAY && day <= LAST_DAY);
    LocalDate date = LocalDate.ofEpochDay(day);
    writeParts(number, date.getYear(), date.getMonthValue(), date.getDayOfMonth());
  }

  private void writeTime(DataType type, int number, Value value) {
    long count = value.asLong();
    if (type.kind() == TypeKind.TIMESTAMP) {
      writeNumber(number, Carrier.count(value, type));
    } else if (type.kind() == TypeKind.TIME) {
      long seconds = count / BILLION;
      writeParts(number, seconds / 3600, seconds / 60 % 60, seconds % 60, count % BILLION);
    } else {
      requireYear(count >= WellKnownType.FIRST_SECOND && count <= WellKnownType.LAST_SECOND);
      writeParts(number, count, value.nanos());
    }
  }

  private static void requireYear(boolean isInRange) {
    if (!isInRange) {
      throw new BadRowException("this format's dates and instants lie in the years 1 to 9999");
    }
  }

  /** A message whose fields are these numbers. */
  private void writeParts(int number, long... parts) {
    int start = open(number);
    for (int i = 0; i < parts.length; i++) {
      if (parts[i] != 0) {
        writeNumber(i + 1, parts[i]);
      }
    }
    close(start);
  }

  private void writeText(int number, Value value) {
    int start = open(number);
    spelling.writeBare(value, out);
    close(start);
  }

  private void writeBytes(int number, byte[] bytes, int from, int count) {
    writeTag(number, WIRETYPE_LENGTH_DELIMITED);
    writeVarint(count);
    out.put(bytes, from, count);
  }

  private void writeNumber(int number, long value) {
    writeTag(number, WIRETYPE_VARINT);
    writeVarint(value);
  }

  /** Starts a value whose length is not yet known, with room for a short one. */
  private int open(int number) {
    writeTag(number, WIRETYPE_LENGTH_DELIMITED);
    return out.reserve(1) + 1;
  }

  private void close(int start) {
    int length = out.size() - start;
    int more = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
    if (more > 0) {
      out.reserve(more);
      System.arraycopy(out.array(), start, out.array(), start + more, length);
    }
    putVarint(length, start - 1);
  }

  private void writeTag(int number, int wireType) {
    writeVarint((long) number << 3 | wireType);
  }

  private void writeVarint(long value) {
    putVarint(value, out.reserve(CodedOutputStream.computeUInt64SizeNoTag(value)));
  }

  private void putVarint(long value, int from) {
    byte[] bytes = out.array();
    int at = from;
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at] = (byte) rest;
  }
}
