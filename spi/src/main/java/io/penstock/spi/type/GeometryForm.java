package io.penstock.spi.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a column of a geometric type wants its values. Such a column counts as text or bytes. */
public enum GeometryForm {
  /** MySQL's and MariaDB's bytes. */
  SRID_AND_WKB,
  /** PostGIS's text. */
  HEX_EWKB,
  /** This and the following are the texts of PostgreSQL's own types. */
  POINT,
  LINE,
  /** A path, or a segment, which is written as an open path of two points. */
  PATH,
  BOX,
  POLYGON,
  CIRCLE;

  private static final String MARK = "geometry";

  /** The type of a column that is known by this name to PostgreSQL or PostGIS, or else text. */
  public static DataType postgresType(String name) {
    return switch (name.substring(name.lastIndexOf('.') + 1).replace("\"", "")) {
      case "geometry", "geography" -> HEX_EWKB.type();
      case "point" -> POINT.type();
      case "line" -> LINE.type();
      case "path", "lseg" -> PATH.type();
      case "box" -> BOX.type();
      case "polygon" -> POLYGON.type();
      case "circle" -> CIRCLE.type();
      default -> DataType.TEXT;
    };
  }

  public static @Nullable GeometryForm of(DataType type) {
    boolean isMarked = type.kind() != TypeKind.ENUM && type.symbols().contains(MARK);
    return isMarked ? valueOf(type.symbols().get(1)) : null;
  }

  public DataType type() {
    TypeKind kind = this == SRID_AND_WKB ? TypeKind.BYTES : TypeKind.TEXT;
    return new DataType(kind, DataType.UNBOUNDED, 0, List.of(), List.of(MARK, name()));
  }
}
