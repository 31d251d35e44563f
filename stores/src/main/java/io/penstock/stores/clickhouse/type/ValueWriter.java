package io.penstock.stores.clickhouse.type;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.stores.clickhouse.ClickHouseSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Writes converted values of one type as RowBinary, and rejects those that would not survive. */
public final class ValueWriter {
  private final ClickHouseType type;
  private final boolean normalizes;
  private final ValueWriter[] parts;
  private final Map<String, Integer> codes = new HashMap<>();

  public ValueWriter(ClickHouseType type, boolean normalizes) {
    this.normalizes = normalizes;
    this.type = type;
    this.parts =
        type.parts().stream()
            .map(part -> new ValueWriter(part, normalizes))
            .toArray(ValueWriter[]::new);
    for (int i = 0; i < type.codes().size(); i++) {
      codes.put(type.logical().symbols().get(i), type.codes().get(i));
    }
  }

  public void write(Value value, ByteSink out) {
    if (value.isMissing()) {
      if (!type.nullable()) {
        requireEmptyAllowed(value);
      }
      // The null flag, or the length of an empty array or map.
      out.putByte(type.nullable() ? 1 : 0);
      return;
    }
    if (type.nullable()) {
      out.putByte(0);
    }
    switch (type.kind()) {
      case INTEGER, DECIMAL -> writeNumber(value, out);
      case FLOAT32 ->
          RowBinary.putInteger(out, Float.floatToRawIntBits((float) value.asDouble()), Float.BYTES);
      case FLOAT64 ->
          RowBinary.putInteger(out, Double.doubleToRawLongBits(value.asDouble()), Double.BYTES);
      case STRING -> writeString(value, out);
      case DATE, DATE32, DATE_TIME, DATE_TIME64, TIME ->
          RowBinary.putInteger(out, Ticks.of(value, type), type.width());
      default -> writeRare(value, out);
    }
  }

  private void requireEmptyAllowed(Value missing) {
    if (!type.takesNull()) {
      throw new BadRowException("the value is null, and the column is not Nullable");
    }
    if (missing.kind() == ValueKind.NULL && !normalizes) {
      throw new BadRowException(
          "the value is null, which an Array or a Map cannot be; to store an empty one, set "
              + ClickHouseSettings.NORMALIZE
              + "=true");
    }
  }

  /** Kept apart so that the common types stay small enough to inline. */
  private void writeRare(Value value, ByteSink out) {
    switch (type.kind()) {
      case FIXED_STRING -> writeFixedString(value, out);
      case UUID -> {
        RowBinary.putInteger(out, value.high(), Long.BYTES);
        RowBinary.putInteger(out, value.asLong(), Long.BYTES);
      }
      case ENUM ->
          RowBinary.putInteger(
              out, Objects.requireNonNull(codes.get(value.asString())), type.width());
      case IPV4 -> RowBinary.putInteger(out, IpAddresses.parseV4(value.asString()), type.width());
      case IPV6 -> out.put(IpAddresses.parseV6(value.asString()));
      case JSON -> {
        JsonObjects.check(value, normalizes);
        writeString(value, out);
      }
      case ARRAY, MAP -> {
        RowBinary.putLength(out, value.size() / parts.length);
        writeChildren(value, out);
      }
      case TUPLE -> writeChildren(value, out);
      default -> throw new IllegalStateException("No values are written as " + type.kind());
    }
  }

  private void writeNumber(Value value, ByteSink out) {
    if (value.kind() == ValueKind.BIG_DECIMAL) {
      RowBinary.putInteger(out, value.asBigDecimal().unscaledValue(), type.width());
    } else {
      RowBinary.putInteger(out, value.asLong(), type.width());
    }
  }

  private static void writeString(Value value, ByteSink out) {
    RowBinary.putLength(out, value.length());
    out.put(value.bytes(), value.offset(), value.length());
  }

  private void writeFixedString(Value value, ByteSink out) {
    if (value.length() > type.width()) {
      throw new BadRowException(
          Reason.plain(
              "the value has %d bytes and the column holds %d; widen the column"
                  .formatted(value.length(), type.width())));
    }
    out.put(value.bytes(), value.offset(), value.length());
    for (int i = value.length(); i < type.width(); i++) {
      out.putByte(0);
    }
  }

  private void writeChildren(Value value, ByteSink out) {
    for (int i = 0; i < value.size(); i++) {
      parts[i % parts.length].write(value.child(i), out);
    }
  }
}
