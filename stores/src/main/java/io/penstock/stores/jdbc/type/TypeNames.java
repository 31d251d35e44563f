package io.penstock.stores.jdbc.type;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.jdbc.Product;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Names the types of new columns: as a known database has them, or else from the driver's list. */
public final class TypeNames {
  /** For a key, where the database may not index a text of any length. */
  private static final int KEY_LENGTH = 255;

  private static final int UNSIGNED_LONG_DIGITS = 20;
  private static final int USUAL_DIGITS = 38;
  private static final int USUAL_SCALE = 18;

  private record Offer(String name, int code, int precision, boolean sized, int maxScale) {}

  private final Product product;
  private final List<Offer> offers = new ArrayList<>();

  public TypeNames(Product product, Connection jdbc) throws SQLException {
    this.product = product;
    if (product != Product.OTHER) {
      return;
    }
    try (ResultSet row = jdbc.getMetaData().getTypeInfo()) {
      while (row.next()) {
        Offer offer =
            new Offer(
                row.getString("TYPE_NAME"),
                row.getInt("DATA_TYPE"),
                row.getInt("PRECISION"),
                row.getString("CREATE_PARAMS") != null,
                row.getInt("MAXIMUM_SCALE"));
        offers.add(offer);
      }
    }
  }

  public String of(DataType declared, boolean key) {
    DataType type = storable(declared);
    return switch (product) {
      case POSTGRESQL, H2 -> standard(type);
      case SQLITE -> sqlite(type);
      case OTHER -> offered(type, key);
    };
  }

  /** Standard SQL has no unsigned integers, so they get the next wider type. */
  private static DataType storable(DataType type) {
    int bits = type.size() + (type.kind() == TypeKind.UINT ? 1 : 0);
    return switch (type.kind()) {
      case INT, UINT ->
          bits <= Long.SIZE
              ? DataType.signed(
                  bits <= Short.SIZE ? Short.SIZE : bits <= Integer.SIZE ? Integer.SIZE : Long.SIZE)
              : type.size() == Long.SIZE
                  ? DataType.decimal(UNSIGNED_LONG_DIGITS, 0)
                  : DataType.ANY_DECIMAL;
      case DECIMAL -> type.scale() < 0 || type.scale() > type.size() ? DataType.ANY_DECIMAL : type;
      case ENUM, INTERVAL -> DataType.TEXT;
      case LIST, ARRAY -> {
        DataType element = storable(type.element());
        boolean plain =
            List.of(TypeKind.TEXT, TypeKind.INT, TypeKind.FLOAT64, TypeKind.BOOLEAN)
                .contains(element.kind());
        yield plain && type.kind() == TypeKind.LIST ? DataType.list(element, true) : DataType.JSON;
      }
      case MAP, STRUCT -> DataType.JSON;
      default -> type;
    };
  }

  private String standard(DataType type) {
    boolean postgres = product == Product.POSTGRESQL;
    String fraction = "(" + (postgres ? Math.min(type.scale(), 6) : type.scale()) + ")";
    return switch (type.kind()) {
      case INT ->
          type.size() == Short.SIZE
              ? "SMALLINT"
              : type.size() == Integer.SIZE ? "INTEGER" : "BIGINT";
      case FLOAT32 -> "REAL";
      case FLOAT64 -> "DOUBLE PRECISION";
      case DECIMAL ->
          type.size() == DataType.UNBOUNDED && !postgres ? "DECFLOAT" : "NUMERIC" + digits(type);
      case TEXT ->
          (postgres ? "VARCHAR" : "VARCHAR_CASESENSITIVE")
              + (type.size() == DataType.UNBOUNDED ? "" : "(" + type.size() + ")");
      case BYTES -> postgres ? "BYTEA" : "VARBINARY";
      case TIME, TIMESTAMP -> type.kind() + fraction;
      case INSTANT -> "TIMESTAMP" + fraction + " WITH TIME ZONE";
      case JSON -> postgres ? "JSONB" : "JSON";
      case LIST -> standard(type.element()) + " ARRAY";
      default -> type.kind().name();
    };
  }

  /** A name with TEXT in it keeps SQLite from making a double of the value. */
  private static String sqlite(DataType type) {
    return switch (type.kind()) {
      case INT -> "INTEGER";
      case FLOAT32 -> "FLOAT4";
      case FLOAT64 -> "DOUBLE";
      case DECIMAL ->
          (type.size() > 0 && type.size() <= 15 ? "DECIMAL" : "DECIMAL_TEXT") + digits(type);
      case BYTES -> "BLOB";
      case TIME, TIMESTAMP -> type.kind() + "(" + type.scale() + ")";
      case INSTANT -> "TIMESTAMPTZ(" + type.scale() + ")";
      case JSON, LIST -> "JSON_TEXT";
      default -> type.kind().name();
    };
  }

  private String offered(DataType type, boolean key) {
    boolean bounded = key || type.size() != DataType.UNBOUNDED;
    int length = type.size() == DataType.UNBOUNDED ? KEY_LENGTH : type.size();
    return switch (type.kind()) {
      case BOOLEAN -> find(type, Types.BOOLEAN, Types.BIT).name();
      case INT -> integer(type);
      case FLOAT32 -> find(type, Types.REAL, Types.DOUBLE, Types.FLOAT).name();
      case FLOAT64 -> find(type, Types.DOUBLE, Types.FLOAT).name();
      case DECIMAL ->
          find(type, Types.DECIMAL, Types.NUMERIC).name()
              + digits(
                  type.size() == DataType.UNBOUNDED
                      ? DataType.decimal(USUAL_DIGITS, USUAL_SCALE)
                      : type);
      case BYTES ->
          bounded
              ? sized(find(type, Types.VARBINARY), length)
              : longest(find(type, Types.BLOB, Types.LONGVARBINARY, Types.VARBINARY));
      case DATE -> find(type, Types.DATE).name();
      case TIME -> withFraction(find(type, Types.TIME), type);
      case TIMESTAMP -> withFraction(find(type, Types.TIMESTAMP), type);
      case INSTANT ->
          withFraction(find(type, Types.TIMESTAMP_WITH_TIMEZONE, Types.TIMESTAMP), type);
      case UUID -> offered(DataType.text(36), key);
      default ->
          bounded
              ? sized(find(type, Types.NVARCHAR, Types.VARCHAR), length)
              : longest(
                  find(
                      type,
                      Types.NCLOB,
                      Types.LONGNVARCHAR,
                      Types.CLOB,
                      Types.LONGVARCHAR,
                      Types.VARCHAR));
    };
  }

  private String integer(DataType type) {
    int code =
        type.size() == Short.SIZE
            ? Types.SMALLINT
            : type.size() == Integer.SIZE ? Types.INTEGER : Types.BIGINT;
    return find(type, code, Types.BIGINT).name();
  }

  /** A driver lists the types of one code with the closest first. */
  private Offer find(DataType type, int... codes) {
    return IntStream.of(codes)
        .boxed()
        .flatMap(code -> offers.stream().filter(offer -> offer.code() == code))
        .findFirst()
        .orElseThrow(
            () ->
                new FatalException(
                    "The driver lists no type for "
                        + type.kind()
                        + ". Create the column yourself, or set column.<name>.type."));
  }

  private static String longest(Offer offer) {
    boolean varying = offer.code() == Types.VARCHAR || offer.code() == Types.VARBINARY;
    return varying ? sized(offer, offer.precision()) : offer.name();
  }

  private static String sized(Offer offer, int length) {
    return offer.name() + (offer.sized() ? "(" + length + ")" : "");
  }

  private static String withFraction(Offer offer, DataType type) {
    String fraction = offer.sized() ? "(" + Math.min(type.scale(), offer.maxScale()) + ")" : "";
    return offer.name().replaceFirst("^\\w+", "$0" + fraction);
  }

  private static String digits(DataType decimal) {
    return decimal.size() == DataType.UNBOUNDED
        ? ""
        : "(" + decimal.size() + "," + decimal.scale() + ")";
  }
}
