package io.penstock.stores.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.format.schema.Carrier;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.sql.export.ResultStream;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Selects each value in a plain form and reads it back. The driver's own dates and times pass
 * through the JVM's zone and calendar, and have no infinities, so they come as counts.
 */
final class ResultValues {
  private static final long MILLION = 1_000_000;
  private static final long BILLION = 1_000_000_000;

  private ResultValues() {}

  /** The SQL for the plain form of {@code x}. */
  static String select(DuckDbType type, String x) {
    DataType logical = type.logical();
    return switch (logical.kind()) {
      case BOOLEAN, FLOAT32, FLOAT64, DECIMAL, BYTES, UUID -> x;
      case INT, UINT -> x + (Carrier.of(logical) == Carrier.DECIMAL ? "::VARCHAR" : "::BIGINT");
      case TEXT, ENUM -> x + "::VARCHAR";
      case JSON -> x + (type.slot() == DuckDbType.Slot.TEXT_FORM ? "::JSON" : "") + "::VARCHAR";
      case DATE -> finiteOrNot(x, x + " - DATE '1970-01-01'");
      case TIME -> "epoch_ns(" + x + ")";
      case TIMESTAMP, INSTANT ->
          finiteOrNot(x, (logical.scale() > 6 ? "epoch_ns(" : "epoch_us(") + x + ")");
      case INTERVAL ->
          rowOrNull(
              x,
              "12 * year(%1$s) + month(%1$s), day(%1$s), 3600000000 * hour(%1$s) + 60000000 * minute(%1$s) + microsecond(%1$s)"
                  .formatted(x));
      case LIST, ARRAY -> eachOf(x, select(type.parts().get(0), "e"));
      case MAP -> eachOf("map_entries(" + x + ")", "row(" + members(type, "e") + ")");
      case STRUCT -> rowOrNull(x, members(type, x));
    };
  }

  /** Reads what the driver made of a plain form. */
  static void read(DataType type, @Nullable Object plain, Value into) throws SQLException {
    if (plain == null) {
      into.setNull();
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> into.setBoolean((Boolean) plain);
      case INT, UINT -> readInteger(plain, into);
      case FLOAT32 -> into.setFloat((Float) plain);
      case FLOAT64 -> into.setDouble((Double) plain);
      case DECIMAL -> into.setDecimal((BigDecimal) plain);
      case TEXT, ENUM -> into.setSlice(ValueKind.TEXT, ((String) plain).getBytes(UTF_8));
      case JSON -> into.setSlice(ValueKind.JSON, ((String) plain).getBytes(UTF_8));
      case BYTES ->
          into.setSlice(ValueKind.BYTES, ((Blob) plain).getBytes(1, (int) ((Blob) plain).length()));
      case UUID ->
          into.setUuid(
              ((UUID) plain).getMostSignificantBits(), ((UUID) plain).getLeastSignificantBits());
      case DATE -> into.setDate((Long) plain);
      case TIME -> into.setTime((Long) plain);
      case TIMESTAMP, INSTANT -> readTimestamp(type, (Long) plain, into);
      case INTERVAL -> {
        Object[] parts = ((Struct) plain).getAttributes();
        into.setInterval(
            ((Long) parts[0]).intValue(), ((Long) parts[1]).intValue(), (Long) parts[2]);
      }
      case LIST, ARRAY -> {
        into.setList();
        for (Object element : (Object[]) ((Array) plain).getArray()) {
          read(type.element(), element, into.addChild());
        }
      }
      case MAP -> {
        into.setMap();
        for (Object entry : (Object[]) ((Array) plain).getArray()) {
          Object[] keyAndValue = ((Struct) entry).getAttributes();
          read(type.fields().get(0).type(), keyAndValue[0], into.addChild());
          read(type.fields().get(1).type(), keyAndValue[1], into.addChild());
        }
      }
      case STRUCT -> {
        into.setMap();
        Object[] members = ((Struct) plain).getAttributes();
        for (int i = 0; i < members.length; i++) {
          into.addChild().setText(type.fields().get(i).name());
          read(type.fields().get(i).type(), members[i], into.addChild());
        }
      }
    }
  }

  private static String finiteOrNot(String x, String count) {
    return "CASE %s WHEN 'infinity' THEN %s WHEN '-infinity' THEN %s ELSE %s END::BIGINT"
        .formatted(x, Value.INFINITY, Value.MINUS_INFINITY, count);
  }

  private static String rowOrNull(String x, String members) {
    return "CASE WHEN " + x + " IS NOT NULL THEN row(" + members + ") END";
  }

  private static String eachOf(String list, String element) {
    return "list_transform(" + list + ", lambda e: " + element + ")";
  }

  private static String members(DuckDbType type, String x) {
    return IntStream.range(0, type.parts().size())
        .mapToObj(i -> select(type.parts().get(i), "struct_extract_at(" + x + ", " + (i + 1) + ")"))
        .collect(Collectors.joining(", "));
  }

  private static void readInteger(Object plain, Value into) {
    if (plain instanceof Long small) {
      into.setLong(small);
    } else {
      ResultStream.setInteger(new BigDecimal((String) plain), into);
    }
  }

  private static void readTimestamp(DataType type, long count, Value into) {
    long perSecond = type.scale() > 6 ? BILLION : MILLION;
    boolean infinite = count == Value.INFINITY || count == Value.MINUS_INFINITY;
    long seconds = infinite ? count : Math.floorDiv(count, perSecond);
    int nanos = infinite ? 0 : (int) (Math.floorMod(count, perSecond) * (BILLION / perSecond));
    if (type.kind() == TypeKind.INSTANT) {
      into.setInstant(seconds, nanos);
    } else {
      into.setTimestamp(seconds, nanos);
    }
  }
}
