package io.penstock.formats.avro;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Content;
import io.penstock.spi.format.RowWriter;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.TargetType;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.BinaryData;

/** Writes rows by the schema that {@link AvroSchemaBuilder} makes, behind its id. */
final class AvroWriter implements RowWriter {
  private static final int LONGEST_VARINT = 10;

  /** A value from the row, and the encoded constants that come before it. */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  private record Step(byte[] lead, int slot, TargetType field) {}

  private final ByteSink out = new ByteSink(256);
  private final ByteSink text = new ByteSink(64);
  private final JsonValueWriter spelling = new JsonValueWriter();
  private final Step[] steps;
  private final byte[] end;

  AvroWriter(byte[] prefix, List<TargetType> fields, List<Content> contents) {
    List<Step> planned = new ArrayList<>();
    out.put(prefix);
    plan(fields, contents, planned);
    steps = planned.toArray(Step[]::new);
    end = out.drain();
  }

  @Override
  public byte[] write(Row row) {
    out.truncate(0);
    for (Step step : steps) {
      if (step.lead().length > 0) {
        out.put(step.lead());
      }
      try {
        write(step.field(), row.value(step.slot()));
      } catch (BadRowException e) {
        throw e.inColumn(step.field().name());
      }
    }
    out.put(end);
    return out.drain();
  }

  private void plan(List<TargetType> fields, List<Content> contents, List<Step> planned) {
    for (int i = 0; i < fields.size(); i++) {
      TargetType field = fields.get(i);
      if (contents.get(i) instanceof Content.Slot slot) {
        planned.add(new Step(out.drain(), slot.index(), field));
      } else if (contents.get(i) instanceof Content.Constant constant) {
        write(field, constant.value());
      } else if (contents.get(i) instanceof Content.Members members) {
        if (field.nullable()) {
          writeLong(1);
        }
        plan(field.children(), members.contents(), planned);
      }
    }
  }

  private void write(TargetType target, Value value) {
    if (target.nullable()) {
      writeLong(value.isMissing() ? 0 : 1);
    }
    if (!target.isPresent(value)) {
      return;
    }
    switch (target.carrier()) {
      case BOOLEAN -> out.putByte(value.asBoolean() ? 1 : 0);
      case INT8, INT16, INT32, INT64 -> writeLong(value.asLong());
      case FLOAT32 ->
          out.putInt(Integer.reverseBytes(Float.floatToRawIntBits((float) value.asDouble())));
      case FLOAT64 -> out.putLong(Long.reverseBytes(Double.doubleToRawLongBits(value.asDouble())));
      case DECIMAL -> writeDecimal(target, value);
      case TEXT -> writeText(value);
      case BYTES -> writeBytes(value.bytes(), value.offset(), value.length());
      case DAYS -> writeLong(Carrier.days(value));
      case COUNT -> writeLong(Carrier.count(value, target.type()));
      case LIST, MAP -> writeItems(target.children(), value);
      case STRUCT -> {
        for (int i = 0; i < target.children().size(); i++) {
          write(target.children().get(i), value.child(2 * i + 1));
        }
      }
    }
  }

  /** One block of elements, or of keys and values. Avro's keys are text. */
  private void writeItems(List<TargetType> parts, Value items) {
    if (items.size() > 0) {
      writeLong(items.size() / parts.size());
    }
    for (int i = 0; i < items.size(); i++) {
      if (parts.size() == 2 && i % 2 == 0) {
        writeText(items.child(i));
      } else {
        write(parts.get(parts.size() - 1), items.child(i));
      }
    }
    writeLong(0);
  }

  private void writeDecimal(TargetType target, Value value) {
    if (value.kind() == ValueKind.DECIMAL && value.scale() == target.type().scale()) {
      long unscaled = value.asLong();
      int count = (Long.SIZE - Long.numberOfLeadingZeros(unscaled ^ (unscaled >> 63))) / 8 + 1;
      writeLong(count);
      for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
        out.putByte((int) (unscaled >> shift));
      }
    } else {
      byte[] unscaled = Carrier.decimal(value, target.type()).unscaledValue().toByteArray();
      writeBytes(unscaled, 0, unscaled.length);
    }
  }

  private void writeText(Value value) {
    if (value.kind() == ValueKind.TEXT) {
      writeBytes(value.bytes(), value.offset(), value.length());
    } else {
      text.truncate(0);
      spelling.writeBare(value, text);
      writeBytes(text.array(), 0, text.size());
    }
  }

  private void writeBytes(byte[] bytes, int from, int count) {
    writeLong(count);
    out.put(bytes, from, count);
  }

  private void writeLong(long number) {
    int at = out.reserve(LONGEST_VARINT);
    out.truncate(at + BinaryData.encodeLong(number, out.array(), at));
  }
}
