package io.penstock.stores.iceberg.write;

import io.penstock.spi.failure.OutageException;
import io.penstock.stores.iceberg.commit.TableUpdate;
import io.penstock.stores.iceberg.table.IcebergTable;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** The finished data files of one table, and the descriptions of it that they were written for. */
public record WrittenFiles(Set<IcebergTable> descriptions, List<DataFile> files) {
  public TableUpdate.Append asAppend() {
    return (append, table) -> {
      requireFit(table);
      files.forEach(append::appendFile);
    };
  }

  /**
   * Fails unless the files are right for the table as it is now. Field ids make them so after most
   * changes to a schema, and a table keeps its older partition specs.
   */
  public void requireFit(BaseTable table) {
    for (IcebergTable described : descriptions) {
      if (!described.uuid().equals(table.operations().current().uuid())
          || !table.specs().containsKey(described.spec().specId())
          || !fits(described.schema().asStruct(), table.schema().asStruct())) {
        throw new OutageException(
            "Table " + described.name() + " was changed while rows were written for it");
      }
    }
  }

  /** Whether each field that is required now can be read from the files. */
  private static boolean fits(Type.NestedType written, Type.NestedType now) {
    for (NestedField field : now.fields()) {
      NestedField old = written.field(field.fieldId());
      if (field.isRequired() && (old == null ? field.initialDefault() == null : old.isOptional())) {
        return false;
      }
      if (old != null
          && field.type().isNestedType()
          && !fits(old.type().asNestedType(), field.type().asNestedType())) {
        return false;
      }
    }
    return true;
  }
}
