package io.penstock.exporter.event;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.format.schema.NamedTypes;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.TypeName;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.ToLongFunction;

/** Gives columns the types and values that they have in Debezium's events. */
final class DebeziumTypes {
  private static final int NANO_DIGITS = 9;
  private static final int MICRO_DIGITS = 6;
  private static final long MICROS_PER_MINUTE = 60_000_000;
  private static final DataType VARIABLE_DECIMAL =
      DataType.struct(
          List.of(
              new Field("scale", DataType.INT32, false),
              new Field("value", DataType.BYTES, false)));

  private DebeziumTypes() {}

  /** For a format that has schemas, which name what each number or text stands for. */
  static EventColumn withSchema(Field column, String typeOfText) {
    DataType type = column.type();
    return switch (type.kind()) {
      case DATE ->
          number(column, DataType.INT32, named("io.debezium.time.Date"), Carrier::debeziumDays);
      case TIME, TIMESTAMP -> {
        boolean isMillisOfDay = type.kind() == TypeKind.TIME && Carrier.unitDigits(type) == 3;
        yield number(
            column,
            isMillisOfDay ? DataType.INT32 : DataType.INT64,
            named(type),
            value -> Carrier.count(value, type));
      }
      case INSTANT -> {
        JsonValueWriter spelling = new JsonValueWriter();
        yield EventColumn.spelled(
            column,
            named(type),
            (value, out) -> {
              spelling.writeBare(value, out);
              padFraction(value, type.scale(), out);
            });
      }
      case INTERVAL -> EventColumn.spelled(column, named(type), DebeziumTypes::spellInterval);
      case JSON, UUID -> EventColumn.asText(column, named(type));
      case ENUM -> EventColumn.asText(column, enumOf(type.symbols()));
      case DECIMAL ->
          Carrier.of(type) == Carrier.DECIMAL ? fixedDecimal(column) : variableDecimal(column);
      case LIST, ARRAY -> EventColumn.listOf(column, withSchema(type.fields().get(0), typeOfText));
      case TEXT ->
          Optional.ofNullable(PostgresTexts.readable(column, typeOfText))
              .or(() -> Optional.ofNullable(PostgresTexts.encoded(column, typeOfText)))
              .orElse(EventColumn.unchanged(column));
      default -> EventColumn.unchanged(column);
    };
  }

  /** For plain JSON. A document is a string even there, so that its own null is not SQL's. */
  static EventColumn withoutSchema(Field column, String typeOfText) {
    DataType type = column.type();
    return switch (type.kind()) {
      case JSON -> EventColumn.asText(column, null);
      case LIST, ARRAY ->
          EventColumn.listOf(column, withoutSchema(type.fields().get(0), typeOfText));
      case TEXT ->
          Objects.requireNonNullElse(
              PostgresTexts.readable(column, typeOfText), EventColumn.unchanged(column));
      default -> EventColumn.unchanged(column);
    };
  }

  static TypeName enumOf(List<String> symbols) {
    return new TypeName("io.debezium.data.Enum", 1, Map.of("allowed", String.join(",", symbols)));
  }

  private static TypeName named(DataType type) {
    return named(Objects.requireNonNull(NamedTypes.nameFor(type)));
  }

  private static TypeName named(String name) {
    return new TypeName(name, 1);
  }

  private static EventColumn number(
      Field column, DataType form, TypeName name, ToLongFunction<Value> count) {
    return new EventColumn(
        new Field(column.name(), form, column.nullable(), name),
        (from, into) -> into.setLong(count.applyAsLong(from)));
  }

  private static EventColumn fixedDecimal(Field column) {
    DataType type = column.type();
    TypeName name =
        new TypeName(
            "org.apache.kafka.connect.data.Decimal",
            1,
            Map.of(
                "scale",
                Integer.toString(type.scale()),
                NamedTypes.PRECISION,
                Integer.toString(type.size())));
    return EventColumn.unchanged(new Field(column.name(), type, column.nullable(), name));
  }

  private static EventColumn variableDecimal(Field column) {
    return new EventColumn(
        new Field(
            column.name(),
            VARIABLE_DECIMAL,
            column.nullable(),
            named("io.debezium.data.VariableScaleDecimal")),
        (from, into) -> {
          BigDecimal number = Carrier.finiteDecimal(from);
          into.setMap();
          PostgresTexts.member("scale", into).setLong(number.scale());
          PostgresTexts.member("value", into)
              .setSlice(ValueKind.BYTES, number.unscaledValue().toByteArray());
        });
  }

  /** Debezium writes as many fraction digits as the column has, even if they are zeros. */
  private static void padFraction(Value instant, int scale, ByteSink out) {
    if (instant.isInfinite()) {
      return;
    }
    int digits = instant.nanos() == 0 ? 0 : NANO_DIGITS;
    for (int rest = instant.nanos(); rest != 0 && rest % 10 == 0; rest /= 10) {
      digits--;
    }
    out.truncate(out.size() - 1);
    if (digits == 0 && scale > 0) {
      out.putByte('.');
    }
    for (; digits < scale; digits++) {
      out.putByte('0');
    }
    out.putByte('Z');
  }

  /** Debezium writes every part, even if it is zero. */
  private static void spellInterval(Value interval, ByteSink out) {
    if (interval.isInfinite()) {
      new JsonValueWriter().writeBare(interval, out);
      return;
    }
    long minutes = interval.asLong() / MICROS_PER_MINUTE;
    BigDecimal seconds = BigDecimal.valueOf(interval.asLong() % MICROS_PER_MINUTE, MICRO_DIGITS);
    String date =
        "P" + interval.months() / 12 + "Y" + interval.months() % 12 + "M" + interval.days() + "D";
    String time =
        "T"
            + minutes / 60
            + "H"
            + minutes % 60
            + "M"
            + seconds.stripTrailingZeros().toPlainString()
            + "S";
    out.put((date + time).getBytes(US_ASCII));
  }
}
