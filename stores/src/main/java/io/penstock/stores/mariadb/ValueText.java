package io.penstock.stores.mariadb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.UUID;

/**
 * Spells converted values as the server reads them, and refuses those that it would change without
 * a warning. It belongs to one thread.
 */
final class ValueText {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int FIRST_YEAR = 1901;
  private static final int LAST_YEAR = 2155;
  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);
  private static final byte[] NULL = "NULL".getBytes(US_ASCII);
  private static final byte[] UTF8_PREFIX = "_utf8mb4 ".getBytes(US_ASCII);

  private final JsonValueWriter scalars = new JsonValueWriter();
  private final Value scratch = new Value();
  private final int offsetSeconds;

  ValueText(ZoneOffset sessionOffset) {
    this.offsetSeconds = sessionOffset.getTotalSeconds();
  }

  /** Writes a field for LOAD DATA. Bytes go in hex, as they need not be valid UTF-8. */
  void writeField(MariaDbType type, Value value, ByteSink out) {
    switch (value.kind()) {
      case ABSENT, NULL -> out.putShort('\\' << 8 | 'N');
      case TEXT, JSON -> escape(checkLength(type, value), out);
      case BYTES -> hex(checkLength(type, value), out);
      default -> writeScalar(type, value, out);
    }
  }

  /** Writes a constant for a statement. */
  void writeLiteral(MariaDbType type, Value value, ByteSink out) {
    switch (value.kind()) {
      case ABSENT, NULL -> out.put(NULL);
      case TEXT, JSON -> string(checkLength(type, value), out);
      case BYTES -> hexLiteral(checkLength(type, value), out);
      case DATE, TIME, TIMESTAMP, INSTANT, UUID -> {
        out.putByte('\'');
        writeScalar(type, value, out);
        out.putByte('\'');
      }
      default -> writeScalar(type, value, out);
    }
  }

  /** Writes any value but a text or bytes. */
  void writeScalar(MariaDbType type, Value value, ByteSink out) {
    switch (value.kind()) {
      case BOOLEAN, LONG -> {
        scratch.setLong(checkedInteger(type, value));
        scalars.writeBare(scratch, out);
      }
      case FLOAT, DOUBLE -> {
        // The server reads a float as a double first, and the largest's shortest text is too large.
        scratch.setDouble(checkedDouble(value));
        scalars.writeBare(scratch, out);
      }
      case DECIMAL, BIG_DECIMAL -> {
        checkBinaryFraction(type, value);
        scalars.writeBare(value, out);
      }
      case DATE -> {
        checkDay(value.asLong());
        scalars.writeBare(value, out);
      }
      case TIMESTAMP, INSTANT -> {
        scratch.setTimestamp(checkedSeconds(type, value), value.nanos());
        int start = out.size();
        scalars.writeBare(scratch, out);
        out.array()[start + "0000-00-00".length()] = ' ';
      }
      default -> scalars.writeBare(value, out);
    }
  }

  /** A boolean counts as 0 or 1. */
  static long checkedInteger(MariaDbType type, Value value) {
    long number = value.asLong();
    if (type.form() == MariaDbType.Form.YEAR && (number < FIRST_YEAR || number > LAST_YEAR)) {
      throw new BadRowException(
          Reason.of("%s is not a year from 1901 to 2155; use an integer column", number));
    }
    return number;
  }

  static double checkedDouble(Value value) {
    if (!Double.isFinite(value.asDouble())) {
      throw new BadRowException(
          Reason.of(
              "%s is no number that the server can hold; send null, or use a text column",
              new Reason("NaN or infinity", Double.toString(value.asDouble()))));
    }
    return value.asDouble();
  }

  /** The seconds since 1970 of the wall-clock time that the server is to be given. */
  long checkedSeconds(MariaDbType type, Value value) {
    boolean shifts = type.form() == MariaDbType.Form.ZONED && !value.isInfinite();
    long seconds = value.asLong() + (shifts ? offsetSeconds : 0);
    checkDay(Math.floorDiv(seconds, SECONDS_PER_DAY));
    return seconds;
  }

  /** FLOAT(m,d) and DOUBLE(m,d) look like decimals, and lose digits with no warning. */
  private static void checkBinaryFraction(MariaDbType type, Value value) {
    boolean single = type.declared().startsWith("float");
    if (single || type.declared().startsWith("double")) {
      BigDecimal exact = value.asBigDecimal();
      double held = single ? exact.floatValue() : exact.doubleValue();
      if (!Double.isFinite(held)
          || new BigDecimal(held).setScale(exact.scale(), RoundingMode.HALF_EVEN).compareTo(exact)
              != 0) {
        throw new BadRowException(
            Reason.of(
                "%s cannot hold %s exactly; use DECIMAL", Reason.plain(type.declared()), exact));
      }
    }
  }

  private static void checkDay(long epochDay) {
    if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
      throw new BadRowException(
          "the date is not in the years 1 to 9999 that the server can hold; use a text column");
    }
  }

  static Value checkLength(MariaDbType type, Value value) {
    int size = type.logical().size();
    if (type.form() == MariaDbType.Form.NUMBERED
        && value.asString().matches("\\s*[-+]?\\d+\\s*")
        && !type.declared().contains("'" + value.asString() + "'")) {
      throw new BadRowException("the server would read this number as a position; send the label");
    }
    if (type.form() == MariaDbType.Form.PADDED && value.length() != size) {
      throw new BadRowException(
          Reason.plain(
              "the server would pad these "
                  + value.length()
                  + " bytes to "
                  + size
                  + "; use VARBINARY"));
    }
    if (endsWithSpace(value)
        && type.declared().startsWith("char(")
        && value.asString().codePoints().count() != size) {
      throw new BadRowException(
          "the server would drop the spaces at the end of this text; trim it, or use VARCHAR");
    }
    if (type.form() == MariaDbType.Form.UTF8_TEXT && value.length() > size) {
      throw new BadRowException(
          Reason.plain(
              "the text has "
                  + value.length()
                  + " bytes and the column holds "
                  + size
                  + "; widen the column"));
    }
    return value;
  }

  private static boolean endsWithSpace(Value value) {
    return value.kind() == ValueKind.TEXT
        && value.length() > 0
        && value.bytes()[value.offset() + value.length() - 1] == ' ';
  }

  private static void escape(Value text, ByteSink out) {
    byte[] bytes = text.bytes();
    int from = text.offset();
    int end = from + text.length();
    for (int at = from; at < end; at++) {
      byte c = bytes[at];
      if (c == '\\' || c == '\t' || c == '\n') {
        out.put(bytes, from, at - from);
        out.putByte('\\');
        from = at;
      }
    }
    out.put(bytes, from, end - from);
  }

  /** A text with a backslash or a NUL goes in hex, so that no {@code sql_mode} can misread it. */
  private static void string(Value text, ByteSink out) {
    int start = out.size();
    byte[] bytes = text.bytes();
    int from = text.offset();
    int end = from + text.length();
    out.putByte('\'');
    for (int at = from; at < end; at++) {
      if (bytes[at] == '\\' || bytes[at] == 0) {
        out.truncate(start);
        out.put(UTF8_PREFIX);
        hexLiteral(text, out);
        return;
      } else if (bytes[at] == '\'') {
        out.put(bytes, from, at + 1 - from);
        from = at;
      }
    }
    out.put(bytes, from, end - from);
    out.putByte('\'');
  }

  private static void hexLiteral(Value slice, ByteSink out) {
    out.putShort('X' << 8 | '\'');
    hex(slice, out);
    out.putByte('\'');
  }

  private static void hex(Value slice, ByteSink out) {
    int at = out.reserve(2 * slice.length());
    byte[] digits = out.array();
    for (int i = 0; i < slice.length(); i++) {
      byte next = slice.bytes()[slice.offset() + i];
      digits[at++] = HEX[(next >> 4) & 0xF];
      digits[at++] = HEX[next & 0xF];
    }
  }
}
