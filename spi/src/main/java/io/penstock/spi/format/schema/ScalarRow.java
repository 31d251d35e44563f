package io.penstock.spi.format.schema;

import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.format.Format;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The row for a message that is a single value. It belongs to one thread. */
public final class ScalarRow {
  private static final Shape UNTYPED = Shape.undeclared(List.of(Format.SCALAR));

  private final DeclaredShapes declared = new DeclaredShapes();
  private final Map<SourceType, Shape> shapes = new RecentlyUsed<>();
  private final Row row = new Row();

  /** The row, whose one value the caller sets. The type is null if there is no schema. */
  public Row of(@Nullable SourceType type) {
    row.shape(type == null ? UNTYPED : shapes.computeIfAbsent(type, declared::ofScalar));
    return row;
  }

  public void release() {
    row.release();
  }
}
