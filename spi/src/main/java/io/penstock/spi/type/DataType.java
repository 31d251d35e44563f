package io.penstock.spi.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one logical type to which catalogs, schemas and inference all map.
 *
 * @param size bits of an integer, digits of a decimal, most characters of a text or most bytes of a
 *     binary; otherwise {@link #UNBOUNDED}
 * @param scale fraction digits of a decimal, a time or an interval
 * @param fields a list's element, a map's key and value, or a struct's fields
 * @param symbols an enum's labels, in order
 */
public record DataType(
    TypeKind kind, int size, int scale, List<Field> fields, List<String> symbols) {

  public static final int UNBOUNDED = 0;
  private static final List<String> BITS = List.of("0", "1");

  private static final List<String> TRUTHS = List.of("false", "true");
  public static final DataType BOOLEAN = of(TypeKind.BOOLEAN, UNBOUNDED, 0);
  public static final DataType INT8 = signed(8);
  public static final DataType INT16 = signed(16);
  public static final DataType INT32 = signed(32);
  public static final DataType INT64 = signed(64);
  public static final DataType FLOAT32 = of(TypeKind.FLOAT32, UNBOUNDED, 0);
  public static final DataType FLOAT64 = of(TypeKind.FLOAT64, UNBOUNDED, 0);

  /** A decimal that keeps each value's own digits and scale. */
  public static final DataType ANY_DECIMAL = decimal(UNBOUNDED, 0);

  public static final DataType TEXT = text(UNBOUNDED);
  public static final DataType BYTES = bytes(UNBOUNDED);
  public static final DataType DATE = of(TypeKind.DATE, UNBOUNDED, 0);
  public static final DataType UUID = of(TypeKind.UUID, UNBOUNDED, 0);
  public static final DataType JSON = of(TypeKind.JSON, UNBOUNDED, 0);

  /** PostgreSQL's map of texts, which is written as a text of its own syntax. */
  public static final DataType HSTORE =
      new DataType(TypeKind.TEXT, UNBOUNDED, 0, List.of(), List.of("hstore"));

  /** PostgreSQL's {@code bit(1)}, which is written as a digit. */
  public static final DataType ONE_BIT =
      new DataType(TypeKind.TEXT, UNBOUNDED, 0, List.of(), List.of("bit(1)"));

  public static DataType signed(int bits) {
    return of(TypeKind.INT, bits, 0);
  }

  public static DataType unsigned(int bits) {
    return of(TypeKind.UINT, bits, 0);
  }

  public static DataType decimal(int precision, int scale) {
    return of(TypeKind.DECIMAL, precision, scale);
  }

  public static DataType text(int maxCharacters) {
    return of(TypeKind.TEXT, maxCharacters, 0);
  }

  /** A text that spells bits, most significant first, which a column of numbers takes as binary. */
  public static DataType bitString(int maxBits) {
    return new DataType(TypeKind.TEXT, maxBits, 0, List.of(), BITS);
  }

  public static DataType bytes(int maxBytes) {
    return of(TypeKind.BYTES, maxBytes, 0);
  }

  public static DataType time(int fractionDigits) {
    return of(TypeKind.TIME, UNBOUNDED, fractionDigits);
  }

  public static DataType timestamp(int fractionDigits) {
    return of(TypeKind.TIMESTAMP, UNBOUNDED, fractionDigits);
  }

  public static DataType instant(int fractionDigits) {
    return of(TypeKind.INSTANT, UNBOUNDED, fractionDigits);
  }

  public static DataType interval(int fractionDigits) {
    return of(TypeKind.INTERVAL, UNBOUNDED, fractionDigits);
  }

  public static DataType enumOf(List<String> symbols) {
    return new DataType(TypeKind.ENUM, UNBOUNDED, 0, List.of(), List.copyOf(symbols));
  }

  public static DataType list(DataType element, boolean nullableElements) {
    return nested(TypeKind.LIST, List.of(new Field("element", element, nullableElements)));
  }

  public static DataType list(Field element) {
    return nested(TypeKind.LIST, List.of(element));
  }

  public static DataType array(DataType element) {
    return nested(TypeKind.ARRAY, List.of(new Field("element", element, true)));
  }

  public static DataType map(DataType key, DataType value, boolean nullableValues) {
    return nested(
        TypeKind.MAP,
        List.of(new Field("key", key, false), new Field("value", value, nullableValues)));
  }

  public static DataType struct(List<Field> fields) {
    return nested(TypeKind.STRUCT, List.copyOf(fields));
  }

  /** This integer type for a column that also serves as a boolean, with 1 for true. */
  public DataType takingBooleans() {
    return new DataType(kind, size, scale, fields, TRUTHS);
  }

  public boolean takesBooleans() {
    return kind != TypeKind.ENUM && symbols.equals(TRUTHS);
  }

  public boolean isBitString() {
    return kind == TypeKind.TEXT && symbols.equals(BITS);
  }

  /** The element type of a list or an array. */
  public DataType element() {
    return fields.get(0).type();
  }

  /** The type of a struct's field of this name or of a map's values, else null. */
  public @Nullable DataType memberType(String name) {
    if (kind == TypeKind.MAP) {
      return fields.get(1).type();
    }
    return fields.stream()
        .filter(field -> kind == TypeKind.STRUCT && field.name().equals(name))
        .map(Field::type)
        .findFirst()
        .orElse(null);
  }

  private static DataType of(TypeKind kind, int size, int scale) {
    return new DataType(kind, size, scale, List.of(), List.of());
  }

  private static DataType nested(TypeKind kind, List<Field> fields) {
    return new DataType(kind, UNBOUNDED, 0, fields, List.of());
  }
}
