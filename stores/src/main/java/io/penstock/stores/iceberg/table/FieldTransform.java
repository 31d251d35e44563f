package io.penstock.stores.iceberg.table;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.Words;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.Field;
import io.penstock.storage.parquet.RowEncoder;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Computes one field of a partition, as the table specification defines it. The library's
 * transforms would need an object for each value. These work on the bytes that the file stores.
 */
final class FieldTransform {
  private static final Pattern NAME =
      Pattern.compile("(identity|year|month|day|hour|bucket|truncate|void)(?:\\[(\\d+)])?");
  private static final long SECONDS_PER_HOUR = 3600;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int EPOCH_YEAR = 1970;

  private enum Kind {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    BUCKET,
    TRUNCATE,
    VOID
  }

  private final Kind kind;
  private final int width;
  private final Type.TypeID type;

  /**
   * The least unscaled decimal that can be truncated. Truncation rounds down, and a manifest has no
   * room for a result with more digits than the column.
   */
  private final BigInteger leastToTruncate;

  /** The source's column, and then its index in each struct on the way down. */
  private final int[] path;

  private final RowEncoder encoder;
  private final Value[] source = new Value[1];
  private final ByteSink plain = new ByteSink(32);
  private final byte[] word = new byte[Long.BYTES];
  private long lastDay;
  private int lastMonth;

  FieldTransform(Schema schema, PartitionField field) {
    Matcher name = NAME.matcher(field.transform().toString());
    if (!name.matches()) {
      throw new IllegalArgumentException(field.toString());
    }
    kind = Kind.valueOf(name.group(1).toUpperCase(Locale.ROOT));
    width = name.group(2) == null ? 0 : Integer.parseInt(name.group(2));
    // The source of a void field may have been dropped.
    Type sourceType =
        kind == Kind.VOID ? Types.IntegerType.get() : schema.findType(field.sourceId());
    type = sourceType.typeId();
    leastToTruncate =
        kind == Kind.TRUNCATE && sourceType instanceof Types.DecimalType decimal
            ? leastMultiple(decimal.precision(), BigInteger.valueOf(width))
            : BigInteger.ZERO;
    path =
        pathTo(schema.asStruct(), field.sourceId()).stream().mapToInt(Integer::intValue).toArray();
    Field stored =
        new Field(
            Objects.requireNonNullElse(schema.findColumnName(field.sourceId()), field.name()),
            Objects.requireNonNull(IcebergTypes.dataTypeOf(sourceType)),
            false);
    encoder = new RowEncoder(List.of(stored), new int[] {0});
  }

  static boolean isKnown(Schema schema, PartitionField field) {
    List<Integer> path = pathTo(schema.asStruct(), field.sourceId());
    return field.transform().isVoid()
        || (NAME.matcher(field.transform().toString()).matches()
            && !path.isEmpty()
            && IcebergTypes.dataTypeOf(schema.columns().get(path.get(0)).type()) != null);
  }

  /** Appends the field as {@link PartitionValues} has it. */
  void apply(Value[] row, ByteSink key) {
    Value value = kind == Kind.VOID ? null : row[path[0]];
    for (int level = 1; value != null && !value.isMissing() && level < path.length; level++) {
      value = value.child(path[level]);
    }
    if (value == null || value.isMissing()) {
      key.putInt(PartitionValues.NULL);
      return;
    }
    source[0] = value;
    plain.truncate(0);
    encoder.encode(source, plain);
    // The packed row starts with its length, and so does a value of no fixed size.
    switch (type) {
      case STRING, BINARY ->
          ofBytes(plain.array(), 2 * Integer.BYTES, plain.size() - 2 * Integer.BYTES, key);
      case BOOLEAN, FLOAT, DOUBLE, UUID, FIXED ->
          ofBytes(plain.array(), Integer.BYTES, plain.size() - Integer.BYTES, key);
      case DECIMAL -> ofDecimal(value, key);
      case INTEGER, DATE -> ofNumber(Words.intAt(plain.array(), Integer.BYTES), Integer.BYTES, key);
      default -> ofNumber(Words.at(plain.array(), Integer.BYTES), Long.BYTES, key);
    }
  }

  private void ofNumber(long number, int size, ByteSink key) {
    switch (kind) {
      case YEAR -> putNumber(Math.floorDiv(monthOf(dayOf(number)), 12), Integer.BYTES, key);
      case MONTH -> putNumber(monthOf(dayOf(number)), Integer.BYTES, key);
      case DAY -> putNumber(dayOf(number), Integer.BYTES, key);
      case HOUR -> {
        long hour = Math.floorDiv(number, ticksPerSecond() * SECONDS_PER_HOUR);
        if (hour != (int) hour) {
          throw new BadRowException("the time is too far from 1970 for a partition by hour");
        }
        putNumber(hour, Integer.BYTES, key);
      }
      case BUCKET -> {
        // Nanoseconds are hashed as microseconds, and every integer as a long.
        Words.set(
            word, 0, type == Type.TypeID.TIMESTAMP_NANO ? Math.floorDiv(number, 1000) : number);
        putBucket(word, 0, Long.BYTES, key);
      }
      case TRUNCATE -> putNumber(number - Math.floorMod(number, width), size, key);
      default -> putNumber(number, size, key);
    }
  }

  private static BigInteger leastMultiple(int digits, BigInteger width) {
    return BigInteger.TEN
        .pow(digits)
        .subtract(BigInteger.ONE)
        .divide(width)
        .multiply(width)
        .negate();
  }

  private void ofDecimal(Value value, ByteSink key) {
    long unscaled = value.kind() == ValueKind.BIG_DECIMAL ? Long.MIN_VALUE : value.asLong();
    if (kind == Kind.TRUNCATE
        && unscaled < 0
        && value.asBigDecimal().unscaledValue().compareTo(leastToTruncate) < 0) {
      throw new BadRowException(
          "the number's partition would have more digits than its column; raise the column's precision");
    }
    if (unscaled < Long.MIN_VALUE + Integer.MAX_VALUE) {
      BigInteger wide = value.asBigDecimal().unscaledValue();
      byte[] digits =
          (kind == Kind.TRUNCATE ? wide.subtract(wide.mod(BigInteger.valueOf(width))) : wide)
              .toByteArray();
      putOrBucket(digits, 0, digits.length, key);
      return;
    }
    if (kind == Kind.TRUNCATE) {
      unscaled -= Math.floorMod(unscaled, width);
    }
    // It takes the fewest bytes that hold it in two's complement, most significant first.
    int size =
        (Long.SIZE - Long.numberOfLeadingZeros(unscaled < 0 ? ~unscaled : unscaled)) / Byte.SIZE
            + 1;
    Words.set(word, 0, Long.reverseBytes(unscaled));
    putOrBucket(word, Long.BYTES - size, size, key);
  }

  private void ofBytes(byte[] bytes, int from, int length, ByteSink key) {
    int kept = length;
    if (kind == Kind.TRUNCATE) {
      kept =
          type == Type.TypeID.STRING
              ? bytesOfFirstCharacters(bytes, from, length)
              : Math.min(length, width);
    }
    putOrBucket(bytes, from, kept, key);
  }

  private int bytesOfFirstCharacters(byte[] utf8, int from, int length) {
    int characters = 0;
    for (int i = 0; i < length; i++) {
      boolean startsCharacter = (utf8[from + i] & 0xC0) != 0x80;
      if (startsCharacter && characters++ == width) {
        return i;
      }
    }
    return length;
  }

  private void putOrBucket(byte[] bytes, int from, int length, ByteSink key) {
    if (kind == Kind.BUCKET) {
      putBucket(bytes, from, length, key);
    } else {
      key.putInt(length);
      key.put(bytes, from, length);
    }
  }

  private void putBucket(byte[] bytes, int from, int length, ByteSink key) {
    int hash = MurmurHash3.hash32x86(bytes, from, length, 0);
    putNumber((hash & Integer.MAX_VALUE) % width, Integer.BYTES, key);
  }

  private void putNumber(long number, int size, ByteSink key) {
    Words.set(word, 0, number);
    key.putInt(size);
    key.put(word, 0, size);
  }

  private long ticksPerSecond() {
    return type == Type.TypeID.TIMESTAMP_NANO ? 1_000_000_000 : 1_000_000;
  }

  private long dayOf(long number) {
    return type == Type.TypeID.DATE
        ? number
        : Math.floorDiv(number, ticksPerSecond() * SECONDS_PER_DAY);
  }

  /** Months since January 1970. */
  private int monthOf(long day) {
    if (day != lastDay) {
      LocalDate date = LocalDate.ofEpochDay(day);
      lastDay = day;
      lastMonth = (date.getYear() - EPOCH_YEAR) * 12 + date.getMonthValue() - 1;
    }
    return lastMonth;
  }

  /** Empty if the field is not reached through structs alone. */
  private static List<Integer> pathTo(Types.StructType struct, int fieldId) {
    for (int i = 0; i < struct.fields().size(); i++) {
      NestedField field = struct.fields().get(i);
      List<Integer> below =
          field.type().isStructType() ? pathTo(field.type().asStructType(), fieldId) : List.of();
      if (field.fieldId() == fieldId || !below.isEmpty()) {
        return Stream.concat(Stream.of(i), below.stream()).toList();
      }
    }
    return List.of();
  }
}
