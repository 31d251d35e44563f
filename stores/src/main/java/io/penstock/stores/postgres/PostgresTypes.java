package io.penstock.stores.postgres;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.GeometryForm;
import io.penstock.stores.postgres.PostgresType.Wire;
import io.penstock.stores.sql.SqlConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** Maps the catalog's types to logical ones, and logical ones to the types of new columns. */
public final class PostgresTypes {
  private static final int VARLENA_HEADER = 4;
  private static final int MAX_FRACTION_DIGITS = 6;
  private static final int MAX_DECLARED_DIGITS = 1000;

  private static final String TYPE_QUERY =
      """
      SELECT typtype, typbasetype::int4, typtypmod, typelem::int4, p.proname AS receiver,
             pg_catalog.format_type(t.oid, -1) AS sql_name,
             ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum
                   WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels
      FROM pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_proc p ON p.oid = t.typreceive
      WHERE t.oid = ?::oid
      """;

  private PostgresTypes() {}

  public static PostgresType resolve(SqlConnection connection, int oid, int modifier) {
    PostgresType builtIn = builtIn(oid, modifier);
    if (builtIn != null && oid == Oid.INTERVAL && majorVersion(connection) < 17) {
      return new PostgresType(
          builtIn.logical(), Wire.FINITE_INTERVAL, oid, builtIn.sqlName(), modifier, null);
    }
    return builtIn != null
        ? builtIn
        : connection.query(TYPE_QUERY, row -> derived(connection, row, oid, modifier), oid).get(0);
  }

  static String nameFor(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> "boolean";
      case INT -> integerOf(type.size());
      case UINT -> integerOf(type.size() + 1);
      case FLOAT32 -> "real";
      case FLOAT64 -> "double precision";
      case DECIMAL ->
          type.size() == DataType.UNBOUNDED
                  || type.size() > MAX_DECLARED_DIGITS
                  || type.scale() < 0
                  || type.scale() > type.size()
              ? "numeric"
              : "numeric(" + type.size() + ", " + type.scale() + ")";
      case TEXT -> type.size() == DataType.UNBOUNDED ? "text" : "varchar(" + type.size() + ")";
      case ENUM -> "text";
      case BYTES -> "bytea";
      case DATE -> "date";
      case TIME -> "time";
      case TIMESTAMP -> "timestamp";
      case INSTANT -> "timestamptz";
      case INTERVAL -> "interval";
      case UUID -> "uuid";
      case LIST, ARRAY ->
          switch (type.element().kind()) {
            case LIST, ARRAY, MAP, STRUCT, JSON -> "jsonb";
            default -> nameFor(type.element()) + "[]";
          };
      case JSON, MAP, STRUCT -> "jsonb";
    };
  }

  private static String integerOf(int bits) {
    if (bits <= Short.SIZE) {
      return "smallint";
    }
    if (bits <= Integer.SIZE) {
      return "integer";
    }
    return bits <= Long.SIZE ? "bigint" : "numeric";
  }

  private static @Nullable PostgresType builtIn(int oid, int modifier) {
    record Mapping(DataType logical, Wire wire, String sqlName) {}
    int digits =
        modifier < 0 ? MAX_FRACTION_DIGITS : Math.min(modifier & 0xFFFF, MAX_FRACTION_DIGITS);
    Mapping mapping =
        switch (oid) {
          case Oid.BOOL -> new Mapping(DataType.BOOLEAN, Wire.BOOL, "bool");
          case Oid.INT2 -> new Mapping(DataType.INT16, Wire.INT2, "int2");
          case Oid.INT4 -> new Mapping(DataType.INT32, Wire.INT4, "int4");
          case Oid.INT8 -> new Mapping(DataType.INT64, Wire.INT8, "int8");
          case Oid.FLOAT4 -> new Mapping(DataType.FLOAT32, Wire.FLOAT4, "float4");
          case Oid.FLOAT8 -> new Mapping(DataType.FLOAT64, Wire.FLOAT8, "float8");
          case Oid.NUMERIC -> new Mapping(numeric(modifier), Wire.NUMERIC, "numeric");
          case Oid.TEXT -> new Mapping(DataType.TEXT, Wire.RAW, "text");
          case Oid.VARCHAR -> new Mapping(text(modifier), Wire.RAW, "varchar");
          case Oid.BPCHAR -> new Mapping(text(modifier), Wire.RAW, "bpchar");
          // Casts to these two cut long text silently.
          case Oid.NAME -> new Mapping(DataType.TEXT, Wire.NAME, "name");
          case Oid.CHAR -> new Mapping(DataType.TEXT, Wire.CHAR, "\"char\"");
          case Oid.BYTEA -> new Mapping(DataType.BYTES, Wire.RAW, "bytea");
          case Oid.JSON -> new Mapping(DataType.JSON, Wire.RAW, "json");
          case Oid.JSONB -> new Mapping(DataType.JSON, Wire.JSONB, "jsonb");
          case Oid.DATE -> new Mapping(DataType.DATE, Wire.DATE, "date");
          case Oid.TIME -> new Mapping(DataType.time(digits), Wire.TIME, "time");
          case Oid.TIMESTAMP ->
              new Mapping(DataType.timestamp(digits), Wire.TIMESTAMP, "timestamp");
          case Oid.TIMESTAMPTZ ->
              new Mapping(DataType.instant(digits), Wire.TIMESTAMP, "timestamptz");
          case Oid.INTERVAL -> new Mapping(DataType.interval(digits), Wire.INTERVAL, "interval");
          case Oid.UUID -> new Mapping(DataType.UUID, Wire.UUID, "uuid");
          default -> null;
        };
    return mapping == null
        ? null
        : new PostgresType(
            mapping.logical(), mapping.wire(), oid, mapping.sqlName(), modifier, null);
  }

  private static int majorVersion(SqlConnection connection) {
    return connection.call(jdbc -> jdbc.getMetaData().getDatabaseMajorVersion());
  }

  private static PostgresType derived(
      SqlConnection connection, ResultSet row, int oid, int modifier) throws SQLException {
    String kind = row.getString("typtype");
    String receiver = row.getString("receiver");
    String sqlName = row.getString("sql_name");
    if (kind.equals("d")) {
      PostgresType base = resolve(connection, row.getInt("typbasetype"), row.getInt("typtypmod"));
      return base.wire() == Wire.TEXT_FORM ? base : base.withOid(oid);
    }
    if (kind.equals("e")) {
      List<String> labels = List.of((String[]) row.getArray("labels").getArray());
      return new PostgresType(DataType.enumOf(labels), Wire.RAW, oid, sqlName, modifier, null);
    }
    if ("citextrecv".equals(receiver)) {
      return new PostgresType(DataType.TEXT, Wire.RAW, oid, sqlName, modifier, null);
    }
    if ("array_recv".equals(receiver)) {
      PostgresType element = resolve(connection, row.getInt("typelem"), modifier);
      if (element.wire() != Wire.ARRAY) {
        DataType logical = DataType.array(element.logical());
        return new PostgresType(logical, Wire.ARRAY, oid, sqlName, modifier, element);
      }
    }
    if (oid == Oid.BIT && modifier == 1) {
      return new PostgresType(DataType.ONE_BIT, Wire.TEXT_FORM, Oid.TEXT, sqlName, modifier, null);
    }
    DataType logical =
        sqlName.matches("(.*\\.)?hstore") ? DataType.HSTORE : GeometryForm.postgresType(sqlName);
    return new PostgresType(logical, Wire.TEXT_FORM, Oid.TEXT, sqlName, modifier, null);
  }

  private static DataType text(int modifier) {
    return modifier < 0 ? DataType.TEXT : DataType.text(modifier - VARLENA_HEADER);
  }

  private static DataType numeric(int modifier) {
    if (modifier < 0) {
      return DataType.ANY_DECIMAL;
    }
    int packed = modifier - VARLENA_HEADER;
    // The scale is a signed 11-bit number.
    return DataType.decimal(packed >>> 16, packed << 21 >> 21);
  }
}
