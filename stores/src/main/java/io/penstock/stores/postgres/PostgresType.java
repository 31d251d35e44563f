package io.penstock.stores.postgres;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, with domains resolved to their base.
 *
 * @param oid what an array of this type must name as its element type
 * @param sqlName the base type with no modifier, since a cast with one would cut values silently
 * @param modifier the catalog's typmod
 */
public record PostgresType(
    DataType logical,
    Wire wire,
    int oid,
    String sqlName,
    int modifier,
    @Nullable PostgresType arrayElement) {

  /** The binary formats that we write. */
  public enum Wire {
    BOOL,
    INT2,
    INT4,
    INT8,
    FLOAT4,
    FLOAT8,
    NUMERIC,
    /** The bytes as they are: text kinds, enums, json and bytea. */
    RAW,
    /** The same, in at most 63 bytes. */
    NAME,
    /** One byte. */
    CHAR,
    JSONB,
    DATE,
    TIME,
    TIMESTAMP,
    INTERVAL,
    /** Before PostgreSQL 17, which would take infinity for millions of years. */
    FINITE_INTERVAL,
    UUID,
    ARRAY,
    /** Sent as text to a staging table, and cast by the server. */
    TEXT_FORM
  }

  public PostgresType element() {
    return Objects.requireNonNull(arrayElement);
  }

  public boolean needsCast() {
    return wire == Wire.TEXT_FORM || (arrayElement != null && arrayElement.needsCast());
  }

  /**
   * Whether it surely has an = that compares whole values. Json and point have none, and box
   * compares areas.
   */
  boolean hasEquality() {
    if (arrayElement != null) {
      return arrayElement.hasEquality();
    }
    return wire != Wire.TEXT_FORM && (wire == Wire.JSONB || logical.kind() != TypeKind.JSON);
  }

  /** The type of the staging column that receives what we send. */
  public String stagedAs() {
    if (!needsCast()) {
      return sqlName;
    }
    return wire == Wire.ARRAY ? "text[]" : "text";
  }

  /** As {@link io.penstock.spi.export.Relation#typeOfText} has it, without a schema or quotes. */
  public String typeOfText() {
    if (wire != Wire.TEXT_FORM) {
      return arrayElement == null ? "" : arrayElement.typeOfText();
    }
    String name = sqlName.substring(sqlName.lastIndexOf('.') + 1).replace("\"", "");
    return modifier < 0 ? name : name + "(" + modifier + ")";
  }

  PostgresType withOid(int domainOid) {
    return new PostgresType(logical, wire, domainOid, sqlName, modifier, arrayElement);
  }
}
