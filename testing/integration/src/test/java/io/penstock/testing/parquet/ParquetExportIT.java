package io.penstock.testing.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.contract.export.Transfer;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.servers.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables of files, back to Kafka. */
class ParquetExportIT extends ParquetScenario {
  private final DrivenSource source = new DrivenSource(store.settings());

  @AfterEach
  void closeSource() {
    source.close();
  }

  @ParameterizedTest
  @CsvSource({"json,LOCAL", "avro,LOCAL", "csv,LOCAL", "connect,LOCAL", "json,S3", "json,HDFS"})
  void aTableComesBackIdentical(String format, Lake.Kind kind) {
    try (ParquetFixture lake = new ParquetFixture(kind)) {
      Transfer.assertRoundTrip(format, lake);
    }
  }

  @Test
  void spellsTheOlderFilesOfAColumnThatBecameText() {
    sink.set("auto.evolve", true);
    produce("{'id':1,'zip':10115,'fee':1.50,'ok':true,'at':'2025-01-01T10:00:00.5Z'}");
    sink.load();
    produce("{'id':2,'zip':'01234','fee':'free','ok':'maybe','at':'never'}");
    sink.load();

    source.start().awaitExactly(2);

    assertThat(source.texts())
        .map(text -> text.replace('"', '\''))
        .containsExactlyInAnyOrder(
            "{'id':1,'zip':'10115','fee':'1.5','ok':'true','at':'2025-01-01T10:00:00.5Z'}",
            "{'id':2,'zip':'01234','fee':'free','ok':'maybe','at':'never'}");
  }

  @Test
  void givesPartitionsTheirTypesAndOldDatesTheirDays() {
    produce("{'day':'0001-01-01','k':7,'v':'1582-10-10'}", "{'day':'1400-06-15','v':'1400-06-15'}");
    sink.set("column.day.type", "date")
        .set("column.v.type", "date")
        .set("parquet.partition.by", "env=a/b,day,k")
        .load();

    source.start().awaitExactly(2);

    assertThat(json())
        .containsExactly(
            "{'day':'0001-01-01','k':7,'v':'1582-10-10','env':'a/b'}",
            "{'day':'1400-06-15','k':null,'v':'1400-06-15','env':'a/b'}");
    assertThat(source.records()).allMatch(record -> record.key() == null);
  }

  @Test
  void mergesTheColumnsOfFilesThatAnotherProgramWrote() throws IOException {
    write("k=a/1", "SELECT 1::INT n, {'x': 1.5::DECIMAL(3,1)} s");
    write("k=b/2", "SELECT 5000000000 n, {'y': 'new', 'x': 0.25::DECIMAL(3,2)} s, true added");
    Files.createFile(store.localPath("t/_SUCCESS"));

    source.start().awaitExactly(2);

    assertThat(json())
        .containsExactly(
            "{'n':1,'s':{'x':1.50,'y':null},'added':null,'k':'a'}",
            "{'n':5000000000,'s':{'x':0.25,'y':'new'},'added':true,'k':'b'}");
  }

  @Test
  void namesAFileWhoseTypeClashes() throws IOException {
    write("1", "SELECT 1 n");
    write("2", "SELECT 'x' n");

    assertThat(source.runUntilFailure()).contains("t/2.parquet", "\"n\"");
  }

  @Test
  void exportsEachRowOnceThroughCrashesInRangesAcrossFiles() throws IOException {
    for (int file = 0; file < 3; file++) {
      write(
          "f" + file,
          "SELECT range n FROM range(%d, %d)".formatted(file * 7000, (file + 1) * 7000));
    }
    source.set("split.ranges", 5).maxTasks(2);
    assertThat(source.declaresExactlyOnce()).isTrue();

    IntStream.of(1, 2048, 7001, 15_000).forEach(source::crashAt);
    source.start().awaitExactly(21_000).assertIdle();

    assertThat(new HashSet<>(json()))
        .isEqualTo(
            range(0, 21_000).stream().map(n -> "{'n':" + n + "}").collect(Collectors.toSet()));
  }

  @Test
  void cutsRangesAtTheEndsOfRowGroups() throws IOException {
    write("1", "SELECT range n FROM range(4 * 2048)");
    source.set("split.ranges", 7).start().awaitExactly(4 * 2048);

    assertThat(
            source.records().stream()
                .collect(
                    Collectors.groupingBy(SourceRecord::sourcePartition, Collectors.counting()))
                .values())
        .containsExactly(2048L, 2048L, 2048L, 2048L);
  }

  @Test
  void aFinishedSnapshotOfOneRowGroupTakesNoLaterFile() throws IOException {
    write("1", "SELECT range n FROM range(100)");
    source.set("split.ranges", 4).start().awaitExactly(100);
    write("2", "SELECT 100::BIGINT n");

    source.start().assertIdle();
  }

  @Test
  void cutsManySmallFilesAtTheirEnds() throws IOException {
    write("0", "SELECT range n FROM range(3)");
    for (int copy = 1; copy < 120; copy++) {
      Files.copy(store.localPath("t/0.parquet"), store.localPath("t/" + copy + ".parquet"));
    }
    source.set("split.ranges", 4).crashAt(100);
    source.start().awaitExactly(360);

    assertThat(source.offsets()).hasSize(4);
    assertThat(Collections.frequency(json(), "{'n':2}")).isEqualTo(120);
  }

  @Test
  void doesNotResumeInAFileThatWasRewritten() throws IOException {
    write("old", "SELECT range n FROM range(10)");
    source.crashAt(3);
    Files.move(store.localPath("t/old.parquet"), store.localPath("t/rewritten.parquet"));

    assertThat(source.runUntilFailure()).contains("old.parquet, which is gone");
  }

  @Test
  void stopsIfFilesAreCompactedWhileTheyAreRead() throws IOException {
    write("b", "SELECT range n, repeat('x', 1000) pad FROM range(100000)");
    write("c", "SELECT -1 n, '' pad");
    source
        .set("split.ranges", 1)
        .start()
        .runUntil("the export begins", () -> !source.records().isEmpty());
    Files.move(store.localPath("t/c.parquet"), store.localPath("t/a.parquet"));

    assertThatThrownBy(() -> source.awaitExactly(100_001))
        .hasMessageContaining("c.parquet was removed");
  }

  @ParameterizedTest
  @CsvSource({
    "mode,incrementing,cannot be exported by a cursor",
    "split.column,n,takes no split column",
    "filter,n > 1,no engine",
    "table.whitelist,other,has no Parquet files"
  })
  void refusesWhatFilesCannotDo(String key, String value, String message) throws IOException {
    write("1", "SELECT 1 n");

    assertThat(source.set(key, value).validate().values())
        .anyMatch(error -> error.contains(message));
  }

  private void write(String name, String query) throws IOException {
    Path file = store.localPath("t/" + name + ".parquet");
    Files.createDirectories(file.getParent());
    store.execute("COPY (" + query + ") TO '" + file + "' (ROW_GROUP_SIZE 2048)");
  }

  private List<String> json() {
    return source.texts().stream().map(text -> text.replace('"', '\'')).toList();
  }

  @Test
  void keepsTheFinestTimesAndMatchesNamesInAnyCase() throws IOException {
    write("1", "SELECT TIMESTAMP_MS '2024-03-01 00:00:00.001' v");
    write("2", "SELECT TIMESTAMP '2024-03-01 00:00:00.000002' \"V\"");

    try (ParquetFixture copy = new ParquetFixture(Lake.Kind.LOCAL)) {
      write("3", "SELECT 1 id");
      copy.createTable("t", ColumnType.TIMESTAMP.named("v"), ColumnType.INT32.named("id"));
      Transfer.copy("avro", store, "t", copy, "t");

      assertThat(copy.rows("t", "v"))
          .extracting(row -> row.get(0))
          .containsExactlyInAnyOrder("2024-03-01T00:00:00.001", "2024-03-01T00:00:00.000002", null);
    }
  }

  @Test
  void hasTheFieldsThatObjectsWithNoSchemaAddedToAStruct() throws IOException {
    write("1", "SELECT {'city': 'Bern'} addr");
    produce("{'addr':{'city':'Chur','near':true}}");
    sink.set("auto.evolve", true).load();

    source.start().awaitExactly(2);

    assertThat(json())
        .containsExactlyInAnyOrder(
            "{'addr':{'city':'Bern','near':null}}", "{'addr':{'city':'Chur','near':true}}");
  }

  @Test
  void matchesNestedNamesInAnyCase() throws IOException {
    write("1", "SELECT {'City': 'Bern'} addr");
    write("2", "SELECT {'city': 'Chur'} addr");

    source.start().awaitExactly(2);

    assertThat(json()).allMatch(row -> row.matches("(?i).*'city':'(Bern|Chur)'.*"));
  }

  @Test
  void dropsNoColumnOrDigitThatTheDefinitionLacks() throws IOException {
    store.createTable("t", ColumnType.TIMESTAMP.named("v"), ColumnType.INT32.named("n"));
    write("1", "SELECT TIMESTAMP_NS '2024-03-01 00:00:00.000000001' v, 1 n, 2 extra");

    assertThat(source.runUntilFailure()).contains("1.parquet", "extra");
    assertThat(source.set("fields.whitelist", "v").runUntilFailure())
        .contains("1.parquet", "fraction digits");
    source.set("fields.whitelist", "n").start().awaitExactly(1);
  }

  @Test
  void takesNoOtherWordInAFoldersNameForFalse() throws IOException {
    store.createTable("t", ColumnType.INT32.named("n"), ColumnType.BOOLEAN.named("paid"));
    write("paid=yes/1", "SELECT 1 n");

    assertThat(source.runUntilFailure()).contains("paid=yes/1.parquet", "not a boolean");
  }
}
