package io.penstock.formats.avro;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.schema.LogicalType;
import io.penstock.spi.format.schema.SourceType;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.format.schema.UnionValues;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.function.Consumer;

/** Decodes the body of a message by its schema. */
final class AvroValues {
  // Nulls and empty records take no bytes, so a tiny message could hold any number of them.
  private static final int FREE_VALUES = 1 << 14;
  private static final int VALUES_PER_BYTE = 64;

  private final AvroInput in;
  private final UnionValues unions = new UnionValues();
  private final AvroInput decimal = new AvroInput();
  private long valuesLeft;
  private int impliedBytesLeft;

  AvroValues(AvroInput in) {
    this.in = in;
  }

  void readRow(SourceType record, Row row) {
    startMessage();
    readFields(record, row);
  }

  /** Reads each record of an array into the row, and hands that over. */
  void readRows(SourceType record, Row row, Consumer<Row> rows) {
    startMessage();
    for (long items = in.readBlockSize(); items > 0; items = in.readBlockSize()) {
      // A record may take no bytes at all, so the size of the message does not bound the rows.
      spend(items, 1);
      for (long item = 0; item < items; item++) {
        readFields(record, row);
        rows.accept(row);
      }
    }
  }

  private void readFields(SourceType record, Row row) {
    int field = 0;
    try {
      for (; field < record.childCount(); field++) {
        read(record.child(field), row.value(field), 1);
      }
    } catch (BadRowException e) {
      throw e.inColumn(record.names().get(field));
    }
  }

  void readScalar(SourceType type, Value into) {
    startMessage();
    read(type, into, 1);
  }

  private void startMessage() {
    impliedBytesLeft = Value.MAX_IMPLIED_BYTES;
    valuesLeft = Math.min(Value.MAX_NESTED, FREE_VALUES + (long) VALUES_PER_BYTE * in.remaining());
  }

  private void read(SourceType declared, Value into, int depth) {
    SourceType type = declared;
    if (type.form() == Form.UNION && !type.isMixed()) {
      type = type.child(in.readChoice(type.childCount()));
    }
    switch (type.form()) {
      case NULL -> into.setNull();
      case BOOLEAN -> into.setBoolean(in.readBoolean());
      case INT8, INT16, INT32 -> into.setLong(in.readInt());
      case INT64 -> into.setLong(in.readLong());
      case FLOAT32 -> into.setFloat(in.readFloat());
      case FLOAT64 -> into.setDouble(in.readDouble());
      case STRING -> in.readSlice(ValueKind.TEXT, in.readLong(), into);
      case BYTES -> in.readSlice(ValueKind.BYTES, in.readLong(), into);
      case FIXED -> in.readSlice(ValueKind.BYTES, type.size(), into);
      case ENUM -> {
        type.name(in.readChoice(type.names().size()), into);
        imply(into.length());
      }
      case ARRAY, MAP, STRUCT -> readNested(type, into, depth);
      case UNION -> readMixed(type, into, depth);
    }
    LogicalType logical = type.logical();
    if (logical == null) {
      return;
    }
    if (logical.encoding() == LogicalType.Encoding.DECIMAL_AVRO) {
      unpackDecimal(into);
    } else {
      logical.apply(into);
      imply(logical.paddedBytes());
    }
  }

  private void readNested(SourceType type, Value into, int depth) {
    if (depth >= Value.MAX_DEPTH) {
      throw Value.tooDeep();
    }
    if (type.form() == Form.ARRAY) {
      into.setList();
    } else {
      into.setMap();
    }
    if (type.form() == Form.STRUCT) {
      spend(type.childCount(), 2);
      imply(type.nameBytes());
      for (int i = 0; i < type.childCount(); i++) {
        type.name(i, into.addChild());
        read(type.child(i), into.addChild(), depth + 1);
      }
      return;
    }
    for (long items = in.readBlockSize(); items > 0; items = in.readBlockSize()) {
      spend(items, type.childCount());
      for (long item = 0; item < items; item++) {
        for (int part = 0; part < type.childCount(); part++) {
          read(type.child(part), into.addChild(), depth + 1);
        }
      }
    }
  }

  private void readMixed(SourceType union, Value into, int depth) {
    int branch = in.readChoice(union.childCount());
    int depthInside = union.needsTag(branch) ? depth + 1 : depth;
    read(union.child(branch), unions.open(union, branch, into), depthInside);
    unions.close(into);
  }

  private void unpackDecimal(Value value) {
    decimal.reset(value.bytes(), value.offset(), value.length());
    decimal.readSlice(ValueKind.BYTES, decimal.readLong(), value);
    LogicalType.setDecimal(value, decimal.readInt(), value);
    decimal.expectEnd();
  }

  private void imply(int bytes) {
    impliedBytesLeft -= bytes;
    if (impliedBytesLeft < 0) {
      throw Value.tooMuchImplied();
    }
  }

  private void spend(long items, int valuesEach) {
    if (items > valuesLeft / valuesEach) {
      throw new BadRowException(
          "the message claims more nested values than its size allows, or than the limit of "
              + Value.MAX_NESTED);
    }
    valuesLeft -= items * valuesEach;
  }
}
