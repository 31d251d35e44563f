package io.penstock.spi.format.schema;

import io.penstock.spi.format.schema.LogicalType.Encoding;
import io.penstock.spi.format.schema.SourceType.Form;
import io.penstock.spi.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connect's and Debezium's logical types, by the schema name that every converter carries. */
public final class NamedTypes {
  private static final String CONNECT = "org.apache.kafka.connect.data.";
  private static final String TIME = "io.debezium.time.";
  private static final String DATA = "io.debezium.data.";

  /** The parameter that holds a decimal's digits. */
  public static final String PRECISION = "connect.decimal.precision";

  private record Key(String name, Form form) {}

  private static final Key DECIMAL = new Key(CONNECT + "Decimal", Form.BYTES);
  private static final Key VARIABLE_DECIMAL = new Key(DATA + "VariableScaleDecimal", Form.STRUCT);

  private static final Key BITS = new Key(DATA + "Bits", Form.BYTES);

  /** A string of varying length is declared with the largest int. */
  private static final int MAX_PADDED_BITS = 1 << 16;

  private static final Map<Key, LogicalType> TYPES =
      Map.ofEntries(
          type(CONNECT + "Date", Form.INT32, Encoding.DAYS, DataType.DATE),
          type(CONNECT + "Time", Form.INT32, Encoding.TIME_MILLIS, DataType.time(3)),
          type(CONNECT + "Timestamp", Form.INT64, Encoding.INSTANT_MILLIS, DataType.instant(3)),
          type(TIME + "Date", Form.INT32, Encoding.DAYS, DataType.DATE),
          type(TIME + "Time", Form.INT32, Encoding.TIME_MILLIS, DataType.time(3)),
          type(TIME + "MicroTime", Form.INT64, Encoding.TIME_MICROS, DataType.time(6)),
          type(TIME + "NanoTime", Form.INT64, Encoding.TIME_NANOS, DataType.time(9)),
          type(TIME + "Timestamp", Form.INT64, Encoding.TIMESTAMP_MILLIS, DataType.timestamp(3)),
          type(
              TIME + "MicroTimestamp",
              Form.INT64,
              Encoding.TIMESTAMP_MICROS,
              DataType.timestamp(6)),
          type(TIME + "NanoTimestamp", Form.INT64, Encoding.TIMESTAMP_NANOS, DataType.timestamp(9)),
          type(TIME + "ZonedTimestamp", Form.STRING, Encoding.TEXT, DataType.instant(9)),
          type(TIME + "MicroDuration", Form.INT64, Encoding.INTERVAL_MICROS, DataType.interval(6)),
          type(TIME + "NanoDuration", Form.INT64, Encoding.INTERVAL_NANOS, DataType.interval(6)),
          type(TIME + "IsoDate", Form.STRING, Encoding.LOCAL_TEXT, DataType.DATE),
          type(TIME + "IsoTime", Form.STRING, Encoding.LOCAL_TEXT, DataType.time(9)),
          type(TIME + "IsoTimestamp", Form.STRING, Encoding.LOCAL_TEXT, DataType.timestamp(9)),
          type(TIME + "Interval", Form.STRING, Encoding.TEXT, DataType.interval(6)),
          type(DATA + "Json", Form.STRING, Encoding.JSON, DataType.JSON),
          type(DATA + "Uuid", Form.STRING, Encoding.TEXT, DataType.UUID));

  private NamedTypes() {}

  /**
   * The type of that name, or null if the name is unknown or the schema is not built as that type
   * is.
   *
   * @param fields a struct's field names
   * @param parameters looks up a parameter of the schema
   */
  public static @Nullable LogicalType find(
      @Nullable String name,
      Form form,
      List<String> fields,
      Function<String, @Nullable String> parameters) {
    if (name == null) {
      String sourceType =
          form == Form.INT64 ? parameters.apply("__debezium.source.column.type") : null;
      return sourceType != null && sourceType.matches("(?i)BIGINT UNSIGNED.*")
          ? LogicalType.of(Encoding.UNSIGNED, DataType.unsigned(64))
          : null;
    }
    Key key = new Key(name, form);
    if (key.equals(DECIMAL)) {
      Integer scale = integer(parameters.apply("scale"));
      Integer precision = integer(parameters.apply(PRECISION));
      return scale == null
          ? null
          : LogicalType.decimal(precision == null ? DataType.UNBOUNDED : precision, scale);
    }
    if (key.equals(VARIABLE_DECIMAL) && fields.equals(List.of("scale", "value"))) {
      return LogicalType.of(Encoding.DECIMAL_RECORD, DataType.ANY_DECIMAL);
    }
    if (key.equals(BITS)) {
      Integer length = integer(parameters.apply("length"));
      boolean fixed = length != null && length > 0 && length <= MAX_PADDED_BITS;
      return LogicalType.of(
          Encoding.BITS, DataType.bitString(fixed && length != null ? length : DataType.UNBOUNDED));
    }
    return TYPES.get(key);
  }

  /** The name under which a type that goes as text or as a count is known again, if it has one. */
  public static @Nullable String nameFor(DataType type) {
    int digits = Carrier.unitDigits(type);
    String unit = digits == 3 ? "" : digits == 6 ? "Micro" : "Nano";
    return switch (type.kind()) {
      case TIME -> TIME + unit + "Time";
      case TIMESTAMP -> TIME + unit + "Timestamp";
      case INSTANT -> TIME + "ZonedTimestamp";
      case INTERVAL -> TIME + "Interval";
      case JSON -> DATA + "Json";
      case UUID -> DATA + "Uuid";
      default -> null;
    };
  }

  private static @Nullable Integer integer(@Nullable String text) {
    return text != null && text.matches("-?[0-9]{1,9}") ? Integer.valueOf(text) : null;
  }

  private static Map.Entry<Key, LogicalType> type(
      String name, Form form, Encoding encoding, DataType declared) {
    return Map.entry(new Key(name, form), LogicalType.of(encoding, declared));
  }
}
