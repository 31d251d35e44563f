package io.penstock.stores.mariadb.export;

import io.penstock.spi.export.Selection;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.mariadb.MariaDbSql;
import io.penstock.stores.mariadb.MariaDbType;
import io.penstock.stores.sql.export.ScanSql;
import io.penstock.stores.sql.export.SqlRelation;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;

/**
 * A table, view or query to export.
 *
 * @param offset that in which the server shows TIMESTAMP columns
 */
record MariaDbRelation(
    Selection selection,
    List<Field> fields,
    List<MariaDbType> types,
    List<String> key,
    ZoneOffset offset)
    implements SqlRelation {
  MariaDbType type(String column) {
    return types.get(fields.indexOf(field(column)));
  }

  @Override
  public boolean keyIsUnique() {
    return !key.isEmpty();
  }

  @Override
  public String quote(String identifier) {
    return MariaDbSql.quote(identifier);
  }

  /** The server compares a number with a text as floats, so numbers must go as numbers. */
  @Override
  public String literal(String column, String text) {
    MariaDbType type = type(column);
    try {
      return switch (type.logical().kind()) {
        case BOOLEAN -> Boolean.parseBoolean(text) ? "1" : "0";
        case INT, UINT, DECIMAL -> new BigDecimal(text).toString();
        case ENUM -> Integer.toString(type.logical().symbols().indexOf(text) + 1);
        case BYTES -> MariaDbSql.bytes(Base64.getDecoder().decode(text));
        case TIMESTAMP -> timestamp(LocalDateTime.parse(text));
        case INSTANT -> timestamp(LocalDateTime.ofInstant(Instant.parse(text), offsetOf(type)));
        default -> MariaDbSql.string(text);
      };
    } catch (IllegalArgumentException | DateTimeException e) {
      throw ScanSql.unfitBound(column, text);
    }
  }

  /** Labels are sorted by their number. Where that is unknown, they must be sorted as text. */
  @Override
  public String column(String name) {
    MariaDbType type = type(name);
    String column = SqlRelation.super.column(name);
    return type.form() == MariaDbType.Form.NUMBERED && type.logical().kind() == TypeKind.TEXT
        ? "CONCAT(" + column + ")"
        : column;
  }

  @Override
  public String output(String name) {
    return ResultValues.select(type(name), column(name));
  }

  /** Digests, since a sort looks only at the start of a long value, and a collation ties others. */
  @Override
  public List<String> tieBreakers(List<String> columns) {
    return columns.stream().map(name -> "UNHEX(SHA2(" + output(name) + ", 256))").toList();
  }

  @Override
  public String random() {
    return "RAND()";
  }

  ZoneOffset offsetOf(MariaDbType type) {
    return type.form() == MariaDbType.Form.ZONED ? offset : ZoneOffset.UTC;
  }

  private static String timestamp(LocalDateTime time) {
    return "'" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ') + "'";
  }
}
