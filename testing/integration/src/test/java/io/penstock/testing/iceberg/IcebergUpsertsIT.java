package io.penstock.testing.iceberg;

import static io.penstock.testing.fixture.Spelling.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.driver.TaskDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are deleted by position, which the index must know whoever has changed the files. */
class IcebergUpsertsIT extends SinkScenario<IcebergFixture> {
  private final OtherEngine engine = new OtherEngine(store, "t");

  IcebergUpsertsIT() {
    super(IcebergFixture.embedded());
    sink.set("insert.mode", "upsert")
        .set("pk.mode", "record_key")
        .set("delete.enabled", true)
        .set("key.format", "json")
        .set("key.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
  }

  @ParameterizedTest
  @CsvSource({"2, PARQUET", "3, PUFFIN"})
  void deletesByPosition(int version, FileFormat format) throws IOException {
    create(version, spec -> spec);
    put(0, 5, "old");
    TaskDriver task = sink.start().drain();
    put(0, 1, "new");
    task.drain();
    produceKeyed("{'id':1}", null);
    task.drain();

    assertThat(texts()).isEqualTo("0new 2old 3old 4old");
    try (CloseableIterable<FileScanTask> files = store.table("t").newScan().planFiles()) {
      assertThat(files)
          .flatMap(FileScanTask::deletes)
          .isNotEmpty()
          .allMatch(
              file -> file.content() == FileContent.POSITION_DELETES && file.format() == format);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void followsTheFilesOfOtherEngines(int version) throws IOException {
    create(version, spec -> spec);
    put(0, 5, "a");
    TaskDriver task = sink.start().drain();
    put(0, 2, "b");
    task.drain();
    engine.append(5, "theirs");
    engine.compact();
    engine.expireAllButCurrent();
    engine.append(4, "duplicate");
    engine.deleteByEquality(3);

    put(1, 2, "c");
    produceKeyed("{'id':3}", "{'id':3}");
    put(4, 6, "c");
    task.drain();

    assertThat(texts()).isEqualTo("0b 1c 2a 3null 4c 5c");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void findsTheRowsThatARollbackBringsBack(int version) {
    create(version, spec -> spec);
    put(0, 4, "a");
    TaskDriver task = sink.start().drain();
    long kept = engine.snapshot();
    put(0, 2, "b");
    task.drain();
    engine.rollBackTo(kept);

    put(1, 3, "c");
    task.drain();

    assertThat(texts()).isEqualTo("0b 1c 2c 3a");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void movesRowsBetweenPartitionsAndSpecs(int version) {
    create(version, spec -> spec.identity("v"));
    put(0, 4, "a");
    TaskDriver task = sink.start().drain();
    put(0, 2, "b");
    task.drain();
    store.table("t").updateSpec().removeField("v").addField(Expressions.bucket("id", 2)).commit();

    put(1, 3, "c");
    task.drain();

    assertThat(texts()).isEqualTo("0b 1c 2c 3a");
  }

  @Test
  void keepsItsPositionDeletesWhenTheTableMovesToVersion3() {
    create(2, spec -> spec);
    put(0, 4, "a");
    TaskDriver task = sink.start().drain();
    put(0, 1, "b");
    task.drain();
    store.table("t").updateProperties().set("format-version", "3").commit();

    put(1, 2, "c");
    task.drain();

    assertThat(texts()).isEqualTo("0b 1c 2a 3a");
  }

  /** With a scratch folder of its own, a task has its own index, as on another worker. */
  @ParameterizedTest
  @MethodSource("slowVersions")
  void workersThatChangeTheSameKeysLeaveOneRowOfEach(int version, @TempDir Path scratch)
      throws IOException {
    create(version, spec -> spec);
    sink.set("commit.rows", 10).set("block.rows", 10);
    List<TaskDriver> tasks = new ArrayList<>();
    for (int worker = 0; worker < 3; worker++) {
      TopicPartition partition = new TopicPartition("t", worker);
      for (int i = 0; i < 60; i++) {
        int id = (i * 7 + worker) % 20;
        produceKeyed(partition, "{'id':" + id + "}", "{'id':" + id + ",'v':'x'}");
      }
      sink.set("scratch.dir", Files.createDirectory(scratch.resolve("w" + worker)));
      tasks.add(sink.startTask().assign(partition));
    }

    DrivenSink.allAtOnce(tasks, task -> task.drain().stop());

    assertThat(store.rows("t", "id")).hasSize(20).doesNotHaveDuplicates();
  }

  @Test
  void keepsNestedValuesThatAnUpdateLeavesOut() {
    Schema schema =
        new Schema(
            List.of(
                required(1, "id", Types.IntegerType.get()),
                optional(2, "v", Types.StringType.get()),
                optional(
                    3,
                    "m",
                    Types.MapType.ofOptional(
                        4,
                        5,
                        Types.StringType.get(),
                        Types.StructType.of(
                            optional(
                                6, "at", Types.ListType.ofOptional(7, Types.DateType.get())))))),
            Set.of(1));
    store.createTable("t", PartitionSpec.builderFor(schema).build(), Map.of());
    produceKeyed("{'id':1}", "{'id':1,'m':{'k':{'at':['2024-02-29',null]}}}");
    TaskDriver task = sink.start().drain();

    put(1, 2, "new");
    task.drain();

    assertThat(store.records("t"))
        .singleElement()
        .hasToString("Record(1, new, {k=Record([2024-02-29, null])})");
  }

  @Test
  void keepsTheChangesThatNameOneTableWithAndWithoutItsNamespace() {
    create(2, spec -> spec);
    sink.set("topic.table.map", "u:default.t").set("commit.rows", 4);
    sink.set("commit.interval.ms", NEVER);
    TopicPartition other = new TopicPartition("u", 0);
    put(0, 2, "a");
    produceKeyed(other, "{'id':2}", "{'id':2,'v':'b'}");
    produceKeyed(other, "{'id':3}", "{'id':3,'v':'b'}");

    sink.startTask().assign(T0, other).drain();

    assertThat(texts()).isEqualTo("0a 1a 2b 3b");
  }

  /** The values of such columns are read from the manifests, and not from the files. */
  @LongOnly
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          timestamp_ns | '1969-12-31T23:59:59.999999999'
          timestamptz_ns | '2024-03-01T00:00:00.000000001Z'
          timestamptz | '0001-01-01T00:00:00.000001Z'
          time | '23:59:59.999999'
          uuid | 'f79c3e09-677c-4bbd-a479-3f349cb785e7'
          fixed[2] | '/wA='
          binary | '/wA='
          decimal(38,2) | -1.5
          """)
  void findsAKeyThatIsAlsoAnIdentityPartition(String type, String key) {
    Schema schema =
        new Schema(
            List.of(
                required(1, "id", Types.fromPrimitiveString(type)),
                optional(2, "v", Types.StringType.get())),
            Set.of(1));
    store.createTable(
        "t",
        PartitionSpec.builderFor(schema).identity("id").build(),
        Map.of("format-version", "3"));
    produceKeyed("{'id':" + key + "}", "{'v':'old'}");
    TaskDriver task = sink.start().drain();

    produceKeyed("{'id':" + key + "}", "{'v':'new'}");
    task.drain();

    assertThat(store.files("t")).singleElement().matches(file -> file.dataSequenceNumber() == 2);
  }

  static IntStream slowVersions() {
    return Effort.LONG ? IntStream.of(2, 3) : IntStream.of(3);
  }

  private void create(int version, UnaryOperator<PartitionSpec.Builder> partitioning) {
    Schema schema =
        new Schema(
            List.of(
                required(1, "id", Types.IntegerType.get()),
                optional(2, "v", Types.StringType.get())),
            Set.of(1));
    store.createTable(
        "t",
        partitioning.apply(PartitionSpec.builderFor(schema)).build(),
        Map.of("format-version", Integer.toString(version)));
  }

  private void put(int from, int to, String text) {
    IntStream.range(from, to)
        .forEach(id -> produceKeyed("{'id':" + id + "}", "{'id':" + id + ",'v':'" + text + "'}"));
  }

  private String texts() {
    return store.rows("t").stream()
        .map(row -> row.get(0) + row.get(1))
        .sorted()
        .collect(Collectors.joining(" "));
  }
}
