package io.penstock.testing.iceberg;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** What another engine does to an unpartitioned table, done with Iceberg's own library. */
record OtherEngine(IcebergFixture store, String name) {
  void append(Object... values) throws IOException {
    BaseTable table = store.table(name);
    table.newAppend().appendFile(write(table, List.of(recordOf(table.schema(), values)))).commit();
  }

  /** Deletes by the first column, as Flink would. */
  void deleteByEquality(Object key) throws IOException {
    BaseTable table = store.table(name);
    Schema keySchema = new Schema(table.schema().columns().get(0));
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {keySchema.columns().get(0).fieldId()})
            .equalityDeleteRowSchema(keySchema)
            .build()
            .newEqualityDeleteWriter(newFile(table), table.spec(), null);
    try (writer) {
      writer.write(recordOf(keySchema, key));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  /** Rewrites all files as one, in which every row has another position. */
  void compact() throws IOException {
    BaseTable table = store.table(name);
    List<Record> rows = store.records(name);
    Collections.reverse(rows);
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    store.files(name).forEach(rewrite::deleteFile);
    rewrite.addFile(write(table, rows)).commit();
  }

  void expireAllButCurrent() {
    store.table(name).expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
  }

  long snapshot() {
    return store.table(name).currentSnapshot().snapshotId();
  }

  void rollBackTo(long snapshot) {
    store.table(name).manageSnapshots().rollbackTo(snapshot).commit();
  }

  private static DataFile write(BaseTable table, List<Record> rows) throws IOException {
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(newFile(table), table.spec(), null);
    try (writer) {
      writer.write(rows);
    }
    return writer.toDataFile();
  }

  private static EncryptedOutputFile newFile(BaseTable table) {
    return OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile();
  }

  private static Record recordOf(Schema schema, Object... values) {
    Record record = GenericRecord.create(schema);
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }
}
