package io.penstock.testing.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.contract.export.Transfer;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One snapshot of a table, back to Kafka. */
class IcebergExportIT extends SinkScenario<IcebergFixture> {
  private final DrivenSource source = new DrivenSource(store.settings());
  private final OtherEngine engine = new OtherEngine(store, "t");

  IcebergExportIT() {
    super(IcebergFixture.embedded());
  }

  @AfterEach
  void closeSource() {
    source.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"avro", "connect"})
  void aTableComesBackIdentical(String format) {
    Transfer.assertRoundTrip(format, store);
  }

  @Test
  void resumesInItsSnapshotAndAppliesEveryKindOfDelete() throws IOException {
    store.createTable("t", ColumnType.INT64.named("n", ColumnSpec.Rule.KEY));
    produceNumbers(T0, 0, 3000);
    sink.set("insert.mode", "upsert")
        .set("pk.mode", "record_value")
        .set("commit.rows", 1000)
        .set("block.rows", 1000)
        .load();
    produceNumbers(T0, 900, 1100);
    sink.load();
    engine.deleteByEquality(0L);
    source.set("split.ranges", 3).maxTasks(2);

    source.crashAt(1);
    engine.append(-1L);
    engine.compact();
    source.crashAt(1500);
    source.start().awaitExactly(2999).assertIdle();

    assertThat(Set.copyOf(source.texts()))
        .isEqualTo(
            range(1, 3000).stream().map(n -> "{\"n\":" + n + "}").collect(Collectors.toSet()));
  }

  @Test
  void doesNotResumeOnceItsSnapshotHasExpired() throws IOException {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    sink.load();
    source.set("split.ranges", 1).crashAt(3);
    engine.compact();
    engine.expireAllButCurrent();

    assertThat(source.runUntilFailure()).contains("which has expired");
  }

  @Test
  void staysFinishedOnceItsSnapshotHasExpired() throws IOException {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    sink.load();
    source.start().awaitExactly(10).stop();
    engine.append(10L);
    engine.expireAllButCurrent();

    source.start().assertIdle();
  }

  @Test
  void takesTheNewestSnapshotInEachRoundOfBulkMode() throws IOException {
    createNumbersTable();
    engine.append(1L);
    source.set("mode", "bulk").start().runUntil("a round is done", () -> !source.texts().isEmpty());

    engine.append(2L);

    source.runUntil("the new row is exported", () -> source.texts().contains("{\"n\":2}"));
  }

  @Test
  void findsTablesByAPattern() throws IOException {
    store.createTable("shop.a", ColumnType.INT64.named("n"));
    store.createTable("shop.b", ColumnType.INT64.named("n"));
    new OtherEngine(store, "shop.a").append(1L);
    new OtherEngine(store, "shop.b").append(2L);
    createNumbersTable();
    produceNumbers(T0, 3, 4);
    sink.load();

    source.set("table.whitelist", "shop.*,*").start().awaitExactly(3).assertIdle();
  }

  @ParameterizedTest
  @CsvSource({
    "mode,incrementing,cursor",
    "filter,n > 1,no engine",
    "table.whitelist,other,no table default.other"
  })
  void refusesWhatItCannotDo(String key, String value, String message) {
    createNumbersTable();

    assertThat(source.set(key, value).validate().values())
        .anyMatch(error -> error.contains(message));
  }
}
