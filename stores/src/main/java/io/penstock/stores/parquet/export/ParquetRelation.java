package io.penstock.stores.parquet.export;

import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Selection;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.stores.parquet.table.Definition;
import java.util.ArrayList;
import java.util.List;

/**
 * A table for export. Beside its columns and partitions it has two that give each row's file and
 * place in it. They are its key, so that it can be cut into ranges and resumed.
 */
record ParquetRelation(Selection selection, Definition definition) implements Relation {
  static final String FILE = "_penstock_file";
  static final String ROW = "_penstock_row";

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(definition.fields());
    definition.keys().stream()
        .filter(key -> !key.isColumn())
        .forEach(key -> fields.add(new Field(key.name(), DataType.TEXT, true)));
    fields.add(new Field(FILE, DataType.TEXT, false));
    fields.add(new Field(ROW, DataType.INT64, false));
    return fields;
  }

  @Override
  public List<String> key() {
    return List.of(FILE, ROW);
  }

  @Override
  public boolean keyIsUnique() {
    return true;
  }

  @Override
  public List<String> hidden() {
    return key();
  }

  @Override
  public boolean canBeSorted() {
    return false;
  }
}
