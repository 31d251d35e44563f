package io.penstock.stores.iceberg.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class TableCommitTest {
  private static final int MANIFESTS = 20;

  @Test
  void reportsProgressForEachManifestThatItMerges() throws IOException {
    try (InMemoryCatalog catalog = new InMemoryCatalog()) {
      catalog.initialize("test", Map.of());
      catalog.createNamespace(Namespace.of("lake"));
      Schema schema = new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));
      BaseTable table = (BaseTable) catalog.createTable(TableIdentifier.of("lake", "t"), schema);
      for (int number = 0; number < MANIFESTS; number++) {
        table.newFastAppend().appendFile(file(number)).commit();
      }
      table.updateProperties().set("commit.manifest.min-count-to-merge", "2").commit();
      AtomicInteger reports = new AtomicInteger();

      new TableCommit(table, Duration.ofMinutes(1), reports::incrementAndGet)
          .run(draft -> draft.newAppend().appendFile(file(MANIFESTS)).commit());

      assertThat(table.currentSnapshot().allManifests(table.io())).hasSize(1);
      assertThat(reports).hasValueGreaterThan(MANIFESTS);
    }
  }

  private static DataFile file(int number) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath("/data/" + number + ".parquet")
        .withFileSizeInBytes(1)
        .withRecordCount(1)
        .build();
  }
}
