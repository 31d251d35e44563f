package io.penstock.stores.mariadb;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.Value;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.mariadb.jdbc.client.DataType;

/** Writes values as parameters of MariaDB's bulk protocol. It belongs to one thread. */
final class BulkValues {
  private static final int VALUE_FOLLOWS = 0;
  private static final int IS_NULL = 1;
  private static final int DATETIME_BYTES = 11;
  private static final int MAX_DECIMAL_DIGITS = 65;
  private static final int LONGEST_SHORT_TEXT = 250;
  private static final int LONG_LENGTH_FOLLOWS = 0xFE;

  private final MariaDbType[] columns;
  private final DataType[] parameters;
  private final ValueText text;
  private final ByteSink scalar = new ByteSink(64);

  BulkValues(List<MariaDbType> columns, ZoneOffset sessionOffset) {
    this.columns = columns.toArray(MariaDbType[]::new);
    this.parameters = columns.stream().map(BulkValues::parameterOf).toArray(DataType[]::new);
    this.text = new ValueText(sessionOffset);
  }

  /** Each parameter's type, and a byte of flags. */
  byte[] types() {
    byte[] types = new byte[2 * parameters.length];
    for (int i = 0; i < parameters.length; i++) {
      types[2 * i] = (byte) parameters[i].get();
    }
    return types;
  }

  void write(int column, Value value, ByteSink out) {
    if (value.isMissing()) {
      out.putByte(IS_NULL);
      return;
    }
    out.putByte(VALUE_FOLLOWS);
    MariaDbType type = columns[column];
    switch (parameters[column]) {
      case BIGINT -> out.putLong(Long.reverseBytes(ValueText.checkedInteger(type, value)));
      case DOUBLE ->
          out.putLong(
              Long.reverseBytes(Double.doubleToRawLongBits(ValueText.checkedDouble(value))));
      case DATETIME -> writeDateTime(text.checkedSeconds(type, value), value.nanos(), out);
      default -> writeText(type, value, out);
    }
  }

  private void writeText(MariaDbType type, Value value, ByteSink out) {
    switch (value.kind()) {
      case TEXT, JSON, BYTES ->
          writeBytes(
              ValueText.checkLength(type, value).bytes(), value.offset(), value.length(), out);
      default -> {
        scalar.truncate(0);
        text.writeScalar(type, value, scalar);
        writeBytes(scalar.array(), 0, scalar.size(), out);
      }
    }
  }

  private static void writeBytes(byte[] bytes, int from, int length, ByteSink out) {
    if (length > LONGEST_SHORT_TEXT) {
      out.putByte(LONG_LENGTH_FOLLOWS);
      out.putLong(Long.reverseBytes(length));
    } else {
      out.putByte(length);
    }
    out.put(bytes, from, length);
  }

  private static void writeDateTime(long seconds, int nanos, ByteSink out) {
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    out.putByte(DATETIME_BYTES);
    out.putShort(Short.reverseBytes((short) time.getYear()));
    out.putInt(
        time.getMonthValue() << 24
            | time.getDayOfMonth() << 16
            | time.getHour() << 8
            | time.getMinute());
    out.putByte(time.getSecond());
    out.putInt(Integer.reverseBytes(nanos / 1000));
  }

  /** A decimal goes as its text, and so does an unsigned number that a long may not hold. */
  private static DataType parameterOf(MariaDbType type) {
    return switch (type.logical().kind()) {
      case BOOLEAN, INT -> DataType.BIGINT;
      case UINT -> type.logical().size() < Long.SIZE ? DataType.BIGINT : DataType.DECIMAL;
      // A DOUBLE(m,d) can have more digits than a decimal parameter.
      case DECIMAL ->
          type.logical().size() > MAX_DECIMAL_DIGITS ? DataType.VARSTRING : DataType.DECIMAL;
      case FLOAT32, FLOAT64 -> DataType.DOUBLE;
      case TIMESTAMP, INSTANT -> DataType.DATETIME;
      case BYTES -> DataType.BLOB;
      default -> DataType.VARSTRING;
    };
  }
}
