package io.penstock.stores.iceberg.keys;

import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.RowLayout;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.table.IcebergTable;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types.NestedField;

/** An Iceberg table as changes see it. Nothing but Penstock keeps its keys unique. */
public final class ChangeableTable extends IcebergTable implements KeyedTable {
  private final boolean getsChanges;

  /** If it gets changes, its inserts must wait with them, since a later one may remove the row. */
  public ChangeableTable(TableName name, TableMetadata metadata, boolean getsChanges) {
    super(name, metadata);
    this.getsChanges = getsChanges;
  }

  @Override
  public Layout layout(List<Integer> columnIndexes) {
    return getsChanges
        ? ChangeRows.layout(this, Change.insert(columnIndexes))
        : super.layout(columnIndexes);
  }

  @Override
  public RowLayout layout(Change change) {
    return ChangeRows.layout(this, change);
  }

  @Override
  public boolean refusesDuplicates(List<Integer> key) {
    return false;
  }

  @Override
  public boolean hasCrossRowDependencies(List<Integer> key) {
    return false;
  }

  @Override
  public boolean checksValues() {
    return false;
  }

  @Override
  public boolean appliesRowsInTurn() {
    return true;
  }

  @Override
  public boolean comparesTextBytewise(int column) {
    return true;
  }

  /** The layout of rows on their way into data files. */
  Layout fileLayout(List<Integer> columnIndexes) {
    return super.layout(columnIndexes);
  }

  NestedField fieldOf(int column) {
    return schema().columns().get(column);
  }

  /** Rows that were merged by an older schema could lose the values of newer columns. */
  void requireDescribes(BaseTable table) {
    if (!uuid().equals(table.operations().current().uuid())
        || schema().schemaId() != table.schema().schemaId()) {
      throw new OutageException("Table " + name() + " was changed while rows were written for it");
    }
  }
}
