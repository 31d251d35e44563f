package io.penstock.stores.clickhouse.type;

import static io.penstock.stores.clickhouse.type.ClickHouseType.nested;
import static io.penstock.stores.clickhouse.type.ClickHouseType.scalar;

import io.penstock.spi.store.InferredMark;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.clickhouse.type.ClickHouseType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads types as the server spells them. */
public final class TypeParser {
  private static final Pattern INTEGER = Pattern.compile("(U?)Int(\\d+)");

  private final String comment;

  private TypeParser(String comment) {
    this.comment = comment;
  }

  /** The type of a column, whose comment may be one of the hints of {@link TypeNames}. */
  public static ClickHouseType parse(String text, String comment) {
    return new TypeParser(InferredMark.removeFrom(comment)).parse(text);
  }

  private ClickHouseType parse(String text) {
    TypeSpelling type = TypeSpelling.of(text);
    List<String> arguments = type.arguments();
    return switch (type.name()) {
      case "Nullable" -> parse(arguments.get(0)).orNull();
      case "LowCardinality" -> parse(arguments.get(0));
      case "SimpleAggregateFunction" -> parse(arguments.get(1));
      case "Bool" -> scalar(Kind.INTEGER, DataType.BOOLEAN, 1);
      case "Float32" -> scalar(Kind.FLOAT32, DataType.FLOAT32, 4);
      case "Float64" -> scalar(Kind.FLOAT64, DataType.FLOAT64, 8);
      case "Decimal" -> decimal(type.number(0), type.number(1));
      case "String" -> scalar(Kind.STRING, content(), 0);
      case "FixedString" -> scalar(Kind.FIXED_STRING, content(), type.number(0));
      case "UUID" -> scalar(Kind.UUID, DataType.UUID, 16);
      case "Date" -> scalar(Kind.DATE, DataType.DATE, 2);
      case "Date32" -> scalar(Kind.DATE32, DataType.DATE, 4);
      case "DateTime" -> scalar(Kind.DATE_TIME, moment(0), 4);
      case "DateTime64" -> scalar(Kind.DATE_TIME64, moment(type.number(0)), 8);
      case "Time" -> scalar(Kind.TIME, DataType.time(0), 4);
      case "Time64" -> scalar(Kind.TIME, DataType.time(type.number(0)), 8);
      case "Enum8" -> enumeration(arguments, 1);
      case "Enum16" -> enumeration(arguments, 2);
      case "IPv4" -> scalar(Kind.IPV4, DataType.TEXT, 4);
      case "IPv6" -> scalar(Kind.IPV6, DataType.TEXT, 16);
      case "JSON" -> scalar(Kind.JSON, DataType.JSON, 0);
      case "Array" -> array(parse(arguments.get(0)));
      case "Map" -> map(parse(arguments.get(0), ""), parse(arguments.get(1)));
      case "Tuple" -> tuple(arguments);
      default -> integer(type.name());
    };
  }

  private DataType content() {
    return switch (comment) {
      case TypeNames.BYTES_HINT -> DataType.BYTES;
      case TypeNames.JSON_HINT -> DataType.JSON;
      default -> DataType.TEXT;
    };
  }

  private DataType moment(int digits) {
    return comment.equals(TypeNames.WALL_CLOCK_HINT)
        ? DataType.timestamp(digits)
        : DataType.instant(digits);
  }

  private static ClickHouseType integer(String name) {
    Matcher parts = INTEGER.matcher(name);
    if (!parts.matches()) {
      return ClickHouseType.UNSUPPORTED;
    }
    int bits = Integer.parseInt(parts.group(2));
    return scalar(
        Kind.INTEGER,
        parts.group(1).isEmpty() ? DataType.signed(bits) : DataType.unsigned(bits),
        bits / Byte.SIZE);
  }

  private static ClickHouseType decimal(int precision, int scale) {
    int width = precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32;
    return scalar(Kind.DECIMAL, DataType.decimal(precision, scale), width);
  }

  private static ClickHouseType enumeration(List<String> entries, int width) {
    List<String> labels =
        entries.stream().map(entry -> Objects.requireNonNull(TypeSpelling.labelOf(entry))).toList();
    List<Integer> codes =
        entries.stream()
            .map(entry -> Integer.valueOf(TypeSpelling.afterLabel(entry).substring("= ".length())))
            .toList();
    return new ClickHouseType(Kind.ENUM, DataType.enumOf(labels), width, false, List.of(), codes);
  }

  private static ClickHouseType array(ClickHouseType element) {
    return nested(
        Kind.ARRAY, DataType.list(element.logical(), element.takesNull()), List.of(element));
  }

  private static ClickHouseType map(ClickHouseType key, ClickHouseType value) {
    return nested(
        Kind.MAP,
        DataType.map(key.logical(), value.logical(), value.takesNull()),
        List.of(key, value));
  }

  /** Fields with no names are called by their positions, as in the server's SQL. */
  private ClickHouseType tuple(List<String> arguments) {
    if (arguments.equals(List.of(""))) {
      return ClickHouseType.UNSUPPORTED;
    }
    List<ClickHouseType> parts = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (String argument : arguments) {
      ClickHouseType part = parse(TypeSpelling.afterLabel(argument));
      parts.add(part);
      String name =
          Objects.requireNonNullElse(
              TypeSpelling.labelOf(argument), Integer.toString(parts.size()));
      fields.add(new Field(name, part.logical(), part.takesNull()));
    }
    return nested(Kind.TUPLE, DataType.struct(fields), parts);
  }
}
