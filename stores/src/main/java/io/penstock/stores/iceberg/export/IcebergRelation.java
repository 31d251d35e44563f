package io.penstock.stores.iceberg.export;

import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Selection;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.iceberg.table.IcebergTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A table for export. Three hidden columns place each row: a snapshot, a piece of its files, and a
 * position. They are the key, so each range and each stored position names the snapshot to read.
 */
record IcebergRelation(Selection selection, String uuid, List<NestedField> columns)
    implements Relation {
  static final List<String> PLACE =
      List.of("_penstock_snapshot", "_penstock_piece", "_penstock_row");

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    for (NestedField column : columns) {
      DataType type =
          Objects.requireNonNullElse(IcebergTypes.dataTypeOf(column.type()), DataType.TEXT);
      fields.add(new Field(column.name(), type, column.isOptional()));
    }
    PLACE.forEach(name -> fields.add(new Field(name, DataType.INT64, false)));
    return fields;
  }

  void requireReadable(List<String> wanted) {
    for (NestedField column : columns) {
      if (wanted.contains(column.name()) && IcebergTypes.dataTypeOf(column.type()) == null) {
        throw new FatalException(
            "Column %s of %s has the type %s, which Penstock cannot read. Leave it out with fields.whitelist."
                .formatted(column.name(), selection, column.type()));
      }
    }
  }

  @Override
  public List<String> key() {
    return PLACE;
  }

  @Override
  public boolean keyIsUnique() {
    return true;
  }

  @Override
  public List<String> hidden() {
    return PLACE;
  }

  @Override
  public boolean canBeSorted() {
    return false;
  }

  @Override
  public boolean keyNamesSnapshot() {
    return true;
  }
}
