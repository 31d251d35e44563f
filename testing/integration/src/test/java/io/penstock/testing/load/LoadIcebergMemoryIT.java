package io.penstock.testing.load;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.iceberg.IcebergFixture;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many keys and many partitions of an Iceberg table, in a small heap. */
@LongOnly
class LoadIcebergMemoryIT extends LoadScenario<IcebergFixture> {
  private static final int KEYS = 30_000_000;

  /** It has no factor in common with the number of keys, so its multiples shuffle them. */
  private static final long STRIDE = 7_368_787;

  LoadIcebergMemoryIT() {
    super(IcebergFixture.embedded());
    settings.put("column.id.type", "bigint");
    settings.put("iceberg.tables.auto-create-props.format-version", "3");
  }

  @Test
  void upsertsAmongThirtyMillionKeys() throws IOException {
    loadInSmallHeap("--create", "--mode=upsert", "--key=id", rows(KEYS, "old"));
    loadInSmallHeap("--mode=upsert", rows(KEYS / 10, "new"));

    BitSet seen = new BitSet();
    LongSummaryStatistics updated = new LongSummaryStatistics();
    store.scan(
        "t",
        row -> {
          seen.set(Integer.parseInt(row.get(0)));
          updated.accept(row.get(1).equals("new") ? 1 : 0);
        });
    assertThat(seen.cardinality()).isEqualTo(KEYS);
    assertThat(updated.getCount()).isEqualTo(KEYS);
    assertThat(updated.getSum()).isEqualTo(KEYS / 10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert", "upsert"})
  void keepsAThousandPartitionsOpen(String mode) throws IOException {
    settings.put("iceberg.partition.by", "bucket(1000, id)");

    loadInSmallHeap("--create", "--mode=" + mode, "--key=id", rows(3_000_000, "x".repeat(200)));

    List<DataFile> files = store.files("t");
    int commits = store.table("t").history().size();
    assertThat(files.stream().mapToLong(DataFile::recordCount).sum()).isEqualTo(3_000_000);
    assertThat(files).hasSize(1000 * commits);
  }

  private void loadInSmallHeap(Object... arguments) {
    try (ChildProcess load =
        start("-Xmx512m -XX:TieredStopAtLevel=4 -XX:+ExitOnOutOfMemoryError", arguments)) {
      ProcessHandle.of(load.pid()).ifPresent(process -> process.onExit().join());
      load.awaitSuccess();
    }
  }

  private Path rows(int count, String name) throws IOException {
    Path file = folder.resolve(count + ".csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,name\n");
      for (long i = 0; i < count; i++) {
        out.write(i * STRIDE % KEYS + "," + name + "\n");
      }
    }
    return file;
  }
}
