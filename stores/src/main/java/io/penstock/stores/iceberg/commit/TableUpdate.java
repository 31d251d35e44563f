package io.penstock.stores.iceberg.commit;

import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.SnapshotUpdate;

/** What a batch does to one table. It becomes one snapshot. */
public interface TableUpdate {
  /**
   * Prepares the snapshot without committing it. It is called for each attempt.
   *
   * @param table the table as the attempt found it, which does not change when it is refreshed
   */
  SnapshotUpdate<?> stage(BaseTable table);

  /** One that only adds files, and so can share its snapshot with others of its kind. */
  interface Append extends TableUpdate {
    /** If it throws, it has added nothing. */
    void addTo(AppendFiles append, BaseTable table);

    @Override
    default AppendFiles stage(BaseTable table) {
      AppendFiles append = table.newAppend();
      addTo(append, table);
      return append;
    }
  }
}
