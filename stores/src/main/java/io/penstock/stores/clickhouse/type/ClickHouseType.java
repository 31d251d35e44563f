package io.penstock.stores.clickhouse.type;

import io.penstock.spi.type.DataType;
import java.util.List;

/**
 * A column's type, down to what its binary form depends on.
 *
 * @param logical what values are converted to before they are written
 * @param width the bytes of a fixed-size value
 * @param parts an array's element, a map's key and value, or a tuple's fields
 * @param codes an enum's numbers, in the order of its labels
 */
public record ClickHouseType(
    Kind kind,
    DataType logical,
    int width,
    boolean nullable,
    List<ClickHouseType> parts,
    List<Integer> codes) {
  public enum Kind {
    INTEGER,
    FLOAT32,
    FLOAT64,
    DECIMAL,
    STRING,
    FIXED_STRING,
    UUID,
    DATE,
    DATE32,
    DATE_TIME,
    DATE_TIME64,
    TIME,
    ENUM,
    IPV4,
    IPV6,
    JSON,
    ARRAY,
    MAP,
    TUPLE,
    UNSUPPORTED
  }

  static final ClickHouseType UNSUPPORTED = scalar(Kind.UNSUPPORTED, DataType.TEXT, 0);

  static ClickHouseType scalar(Kind kind, DataType logical, int width) {
    return new ClickHouseType(kind, logical, width, false, List.of(), List.of());
  }

  static ClickHouseType nested(Kind kind, DataType logical, List<ClickHouseType> parts) {
    return parts.stream().allMatch(ClickHouseType::isSupported)
        ? new ClickHouseType(kind, logical, 0, false, parts, List.of())
        : UNSUPPORTED;
  }

  ClickHouseType orNull() {
    return new ClickHouseType(kind, logical, width, true, parts, codes);
  }

  public boolean isSupported() {
    return kind != Kind.UNSUPPORTED;
  }

  /** Arrays and maps cannot be Nullable, but an empty one can stand for a missing value. */
  public boolean takesNull() {
    return nullable || kind == Kind.ARRAY || kind == Kind.MAP;
  }
}
