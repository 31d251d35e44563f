package io.penstock.engine.record.debezium;

import io.penstock.engine.record.FieldPath;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.BitSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * Recognises the placeholder that Debezium puts for a large value that an update left unchanged, in
 * each form that a column's type or a converter gives it. It also knows those that our exporter has
 * for the types that Debezium sends as null.
 */
final class UnavailableValues {
  private static final byte[] WKB = "wkb".getBytes(StandardCharsets.UTF_8);

  /** The names and values of a point's four members. */
  private static final int MOST_GEOMETRY_PARTS = 8;

  private final byte[] placeholder;
  private final UUID uuid;
  private final BigInteger unscaled;
  private final String digits;
  private final BitSet bits;

  /** As itself; as binary in JSON with no schema; as a uuid; and as an hstore. */
  private final byte[][] texts;

  UnavailableValues(String text) {
    placeholder = text.getBytes(StandardCharsets.UTF_8);
    uuid = UUID.nameUUIDFromBytes(placeholder);
    unscaled = placeholder.length == 0 ? BigInteger.ZERO : new BigInteger(placeholder);
    digits = unscaled.toString();
    bits = BitSet.valueOf(placeholder);
    texts =
        new byte[][] {
          placeholder,
          Base64.getEncoder().encode(placeholder),
          uuid.toString().getBytes(StandardCharsets.UTF_8),
          "{\"%s\":\"%s\"}".formatted(text, text).getBytes(StandardCharsets.UTF_8)
        };
  }

  /** Makes each such field absent, and returns whether there was one. */
  boolean clear(Row row) {
    boolean found = false;
    for (int field = 0; field < row.shape().size(); field++) {
      if (isPlaceholder(row.value(field))) {
        row.value(field).setAbsent();
        found = true;
      }
    }
    return found;
  }

  /** Takes each such field from the old row, which has it under REPLICA IDENTITY FULL. */
  void restore(Row row, Row old) {
    for (int field = 0; field < row.shape().size(); field++) {
      if (isPlaceholder(row.value(field))) {
        row.value(field).copyFrom(FieldPath.of(row.shape().names().get(field)).in(old));
      }
    }
  }

  boolean isPlaceholder(Value value) {
    return switch (value.kind()) {
      case TEXT -> isOneOfTheTexts(value) || spellsTheBits(value);
      case BYTES, JSON -> isOneOfTheTexts(value);
      case UUID ->
          value.high() == uuid.getMostSignificantBits()
              && value.asLong() == uuid.getLeastSignificantBits();
      case NUMBER -> value.length() >= digits.length() && hasDigits(value, digits);
      case BIG_DECIMAL -> value.asBigDecimal().unscaledValue().equals(unscaled);
      case LIST ->
          (value.size() == 1 && isPlaceholder(value.child(0)))
              || listsTheBytes(value)
              || listsTheBits(value);
      case MAP ->
          (value.size() == 2 && isPlaceholder(value.child(0)) && isPlaceholder(value.child(1)))
              || isGeometryOfIt(value);
      default -> false;
    };
  }

  private boolean isOneOfTheTexts(Value value) {
    for (byte[] text : texts) {
      if (value.length() == text.length && value.sliceEquals(text)) {
        return true;
      }
    }
    return false;
  }

  /** A bit string has its lowest bit last, and zeros in front to fill its column. */
  private boolean spellsTheBits(Value text) {
    int last = text.offset() + text.length() - 1;
    boolean same = !bits.isEmpty() && text.length() >= Byte.SIZE * placeholder.length;
    for (int i = 0; same && i < text.length(); i++) {
      same = text.bytes()[last - i] == (bits.get(i) ? '1' : '0');
    }
    return same;
  }

  /** Wherever its decimal point is, since that depends on the column's scale. */
  private static boolean hasDigits(Value number, String wanted) {
    return significant(number.asString()).equals(significant(wanted));
  }

  private static String significant(String number) {
    String digits = number.replace(".", "");
    int from = 0;
    int to = digits.length();
    while (from < to && digits.charAt(from) == '0') {
      from++;
    }
    while (from < to && digits.charAt(to - 1) == '0') {
      to--;
    }
    return digits.substring(from, to);
  }

  private boolean isGeometryOfIt(Value struct) {
    Value wkb = struct.size() <= MOST_GEOMETRY_PARTS ? struct.entry(WKB) : null;
    return wkb != null && isPlaceholder(wkb);
  }

  /** In an array of dates or times, each byte is a count of days or seconds. */
  private boolean listsTheBytes(Value list) {
    boolean same = list.size() == placeholder.length;
    for (int i = 0; same && i < placeholder.length; i++) {
      Value element = list.child(i);
      same =
          switch (element.kind()) {
            case LONG, DECIMAL, DATE, TIMESTAMP, INSTANT -> element.asLong() == placeholder[i];
            case TIME -> element.asLong() == TimeUnit.SECONDS.toNanos(placeholder[i]);
            case NUMBER -> hasDigits(element, Byte.toString(placeholder[i]));
            case FLOAT, DOUBLE -> element.asDouble() == placeholder[i];
            default -> false;
          };
    }
    return same;
  }

  private boolean listsTheBits(Value list) {
    boolean same = list.size() == Byte.SIZE * placeholder.length;
    for (int i = 0; same && i < list.size(); i++) {
      same = list.child(i).kind() == ValueKind.BOOLEAN && list.child(i).asBoolean() == bits.get(i);
    }
    return same;
  }
}
