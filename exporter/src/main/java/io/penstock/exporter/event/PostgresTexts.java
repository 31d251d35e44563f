package io.penstock.exporter.event;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives Debezium's forms to those of PostgreSQL's types that are read as text. */
final class PostgresTexts {
  private static final Pattern FIXED_BITS = Pattern.compile("bit\\((\\d+)\\)");
  private static final Pattern HOST_MASK = Pattern.compile("^([^:]+)/32$|^(.+)/128$");
  private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
  private static final Pattern HSTORE_PAIR =
      Pattern.compile(QUOTED + "=>(?:NULL|" + QUOTED + ")", Pattern.DOTALL);
  private static final Pattern ESCAPED = Pattern.compile("\\\\(.)", Pattern.DOTALL);

  private static final int WKB_POINT = 1;
  private static final int WKB_POINT_BYTES = 21;
  private static final int WKB_HAS_SRID = 0x20000000;
  private static final Field SRID = new Field("srid", DataType.INT32, true);
  private static final DataType GEOMETRY =
      DataType.struct(List.of(new Field("wkb", DataType.BYTES, false), SRID));
  private static final DataType POINT =
      DataType.struct(
          List.of(
              new Field("x", DataType.FLOAT64, false),
              new Field("y", DataType.FLOAT64, false),
              new Field("wkb", DataType.BYTES, true),
              SRID));

  private PostgresTexts() {}

  /** The forms that can be read with or without a schema; null for any other type. */
  static @Nullable EventColumn readable(Field column, String type) {
    return switch (type) {
      case "oid" ->
          new EventColumn(
              retyped(column, DataType.INT64, null),
              (from, into) -> into.setLong(Long.parseLong(from.asString())));
      case "bit(1)" ->
          new EventColumn(
              retyped(column, DataType.BOOLEAN, null),
              (from, into) -> into.setBoolean(from.asString().equals("1")));
      case "hstore" ->
          new EventColumn(retyped(column, DataType.TEXT, "Json"), PostgresTexts::hstoreAsJson);
      case "xml" -> EventColumn.unchanged(retyped(column, DataType.TEXT, "Xml"));
      case "tsvector" -> EventColumn.unchanged(retyped(column, DataType.TEXT, "Tsvector"));
      // A cast to text adds the mask of a single host, which the server otherwise leaves out.
      case "inet" ->
          new EventColumn(
              column,
              (from, into) ->
                  into.setText(HOST_MASK.matcher(from.asString()).replaceFirst("$1$2")));
      case "ltree" -> EventColumn.unchanged(retyped(column, DataType.TEXT, "Ltree"));
      default -> type.startsWith("time with time zone") ? zonedTime(column) : null;
    };
  }

  /** The forms that only a schema explains; null for any other type. */
  static @Nullable EventColumn encoded(Field column, String type) {
    Matcher bits = FIXED_BITS.matcher(type);
    if (bits.matches()) {
      TypeName name = new TypeName("io.debezium.data.Bits", 1, Map.of("length", bits.group(1)));
      return new EventColumn(
          new Field(column.name(), DataType.BYTES, column.nullable(), name), PostgresTexts::bits);
    }
    return switch (type.replaceFirst("\\(.*", "")) {
      case "point" ->
          new EventColumn(retyped(column, POINT, "geometry.Point"), PostgresTexts::point);
      case "geometry" ->
          new EventColumn(retyped(column, GEOMETRY, "geometry.Geometry"), PostgresTexts::geometry);
      case "geography" ->
          new EventColumn(retyped(column, GEOMETRY, "geometry.Geography"), PostgresTexts::geometry);
      default -> null;
    };
  }

  private static Field retyped(Field column, DataType form, @Nullable String name) {
    return new Field(
        column.name(),
        form,
        column.nullable(),
        name == null ? null : new TypeName("io.debezium.data." + name, 1));
  }

  /** Debezium moves the time to UTC, which PostgreSQL takes for another value. */
  private static EventColumn zonedTime(Field column) {
    TypeName name = new TypeName("io.debezium.time.ZonedTime", 1);
    return new EventColumn(
        new Field(column.name(), DataType.TEXT, column.nullable(), name),
        (from, into) ->
            into.setText(
                from.asString().replaceFirst("\\+00$", "Z").replaceFirst("[+-]\\d\\d$", "$0:00")));
  }

  private static void hstoreAsJson(Value from, Value into) {
    Value map = new Value();
    map.setMap();
    for (Matcher pair = HSTORE_PAIR.matcher(from.asString()); pair.find(); ) {
      map.addChild().setText(ESCAPED.matcher(pair.group(1)).replaceAll("$1"));
      if (pair.group(2) == null) {
        map.addChild().setNull();
      } else {
        map.addChild().setText(ESCAPED.matcher(pair.group(2)).replaceAll("$1"));
      }
    }
    ByteSink json = new ByteSink(from.length() + 2);
    new JsonValueWriter().write(map, json);
    into.setSlice(ValueKind.TEXT, json.array(), 0, json.size());
  }

  /** The last digit is the lowest bit of the first byte. Bytes of zeros at the end are left out. */
  private static void bits(Value digits, Value into) {
    int count = digits.length();
    BitSet bits = new BitSet(count);
    for (int bit = 0; bit < count; bit++) {
      bits.set(bit, digits.bytes()[digits.offset() + count - 1 - bit] == '1');
    }
    into.setSlice(ValueKind.BYTES, bits.toByteArray());
  }

  private static void point(Value from, Value into) {
    String text = from.asString();
    int comma = text.indexOf(',');
    double x = Double.parseDouble(text.substring(1, comma));
    double y = Double.parseDouble(text.substring(comma + 1, text.length() - 1));
    ByteBuffer wkb = ByteBuffer.allocate(WKB_POINT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    wkb.put((byte) 1).putInt(WKB_POINT).putDouble(x).putDouble(y);
    into.setMap();
    member("x", into).setDouble(x);
    member("y", into).setDouble(y);
    member("wkb", into).setSlice(ValueKind.BYTES, wkb.array());
    member("srid", into).setNull();
  }

  private static void geometry(Value hex, Value into) {
    ByteBuffer wkb = ByteBuffer.wrap(HexFormat.of().parseHex(hex.asString()));
    wkb.order(wkb.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    into.setMap();
    member("wkb", into).setSlice(ValueKind.BYTES, wkb.array());
    if ((wkb.getInt() & WKB_HAS_SRID) == 0) {
      member("srid", into).setNull();
    } else {
      member("srid", into).setLong(wkb.getInt());
    }
  }

  /** Adds a member to a struct, and returns its value. */
  static Value member(String name, Value struct) {
    struct.addChild().setText(name);
    return struct.addChild();
  }
}
