package io.penstock.engine.bind;

import io.penstock.spi.metrics.Warning;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.GeometryForm;
import java.util.List;

/** Words what a conversion has changed in a value, which the column's type tells. */
final class ValueWarnings {
  private ValueWarnings() {}

  static Warning of(TableName table, Column column) {
    List<String> changes = changesOf(column.type());
    return new Warning(
        table,
        column.name(),
        changes.size() == 1
            ? changes.get(0)
            : "a nested value was changed to fit its field's type");
  }

  private static List<String> changesOf(DataType type) {
    if (GeometryForm.of(type) != null) {
      return List.of("a geometry lost its SRID; use a PostGIS column to keep it");
    }
    return switch (type.kind()) {
      case FLOAT32, FLOAT64 ->
          List.of("a number lost digits in a float; use a wider type to keep them");
      case DECIMAL ->
          List.of(
              "a number was rounded to "
                  + type.scale()
                  + " fraction digits; raise the column's scale to keep them all");
      case DATE, TIME, TIMESTAMP, INSTANT, INTERVAL ->
          List.of("a fraction of a second was rounded to the column's precision");
      case TEXT -> List.of("control characters were stripped or replaced, as the settings ask");
      case JSON -> List.of("NUL characters were stripped or replaced, as the settings ask");
      default ->
          type.fields().stream()
              .flatMap(field -> changesOf(field.type()).stream())
              .distinct()
              .toList();
    };
  }
}
