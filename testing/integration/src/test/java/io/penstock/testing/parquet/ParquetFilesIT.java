package io.penstock.testing.parquet;

import static io.penstock.testing.fixture.Spelling.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.Parcels;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is in the files, and how large they get. */
class ParquetFilesIT extends ParquetScenario {
  private static final ObjectMapper JSON = new ObjectMapper();

  @ParameterizedTest
  @CsvSource({
    "compression.policy,auto,SNAPPY",
    "compression.codec,lz4,LZ4_RAW",
    "compression.codec,zstd,ZSTD",
    "compression.codec,gzip,GZIP",
    "compression.policy,never,UNCOMPRESSED"
  })
  void compressesWithTheChosenCodec(String key, String value, String codec) {
    range(0, 3000).forEach(n -> produce("{'n':" + n + ",'s':'text " + n % 7 + "'}"));

    sink.set(key, value).load();

    assertNumbers(0, 3000);
    assertThat(select("SELECT count(*) FROM %s WHERE s = 'text ' || n %% 7"))
        .containsExactly(row(3000));
    assertThat(selectChunks("SELECT DISTINCT compression FROM %s")).containsExactly(row(codec));
  }

  @Test
  void givesEachColumnItsLogicalType() {
    Parcels.structs().forEach(this::produce);
    sink.takeConvertedValues().set("column.fee.type", "decimal(7,2)").load();

    assertThat(select("SELECT column_type FROM (DESCRIBE FROM %s)"))
        .extracting(type -> type.get(0))
        .containsExactly(
            "BIGINT",
            "VARCHAR",
            "VARCHAR",
            "BOOLEAN",
            "DOUBLE",
            "DECIMAL(7,2)",
            "DATE",
            "TIMESTAMP WITH TIME ZONE",
            "BLOB",
            "VARCHAR[]",
            "STRUCT(city VARCHAR)");
  }

  @Test
  void keepsNanosecondsAndRejectsWhatIsOutOfTheirRange() {
    produce(
        "{'v':'2024-03-01T00:00:00.000000007'}", "{'v':'2300-01-01T00:00:00'}", "{'v':'infinity'}");

    sink.set("column.v.type", "timestamp(9)").tolerateErrors().load();

    assertThat(select("SELECT v::VARCHAR FROM %s"))
        .containsExactly(row("2024-03-01 00:00:00.000000007"));
    assertThat(sink.deadLetters().reasons())
        .hasSize(2)
        .allMatch(reason -> reason.contains("column \"v\""));
  }

  /** Many pages, with dictionaries that hold, overflow or never pay, and nulls at every level. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void keepsRandomNestedRows(long seed) throws IOException {
    declare(
        """
        {'name':'n','type':'bigint','nullable':false}, {'name':'few','type':'text'}, {'name':'growing','type':'text'},
        {'name':'small','type':'int'}, {'name':'flag','type':'boolean'},
        {'name':'deep','type':{'kind':'list','fields':[{'name':'e','type':{'kind':'struct','fields':[
          {'name':'a','type':'int[]'},
          {'name':'m','type':{'kind':'map','fields':[{'name':'k','type':'text'},{'name':'v','type':'boolean'}]}}]}}]}}
        """);
    Random random = new Random(seed);
    List<JsonNode> rows = new ArrayList<>();
    for (int n = 0; n < 70_000; n++) {
      String growing = "\"" + (n < 20_000 ? "é" + n % 50 : "x".repeat(40) + n) + "\"";
      Supplier<String> map =
          () ->
              "{"
                  + (random.nextBoolean()
                      ? ""
                      : "\"k\":" + orNull(random, () -> "" + random.nextBoolean()))
                  + "}";
      Supplier<String> struct =
          () ->
              "{\"a\":%s,\"m\":%s}"
                  .formatted(listOf(random, () -> "" + random.nextInt()), orNull(random, map));
      String json =
          "{\"n\":%d,\"few\":%s,\"growing\":%s,\"small\":%s,\"flag\":%s,\"deep\":%s}"
              .formatted(
                  n,
                  orNull(
                      random,
                      () -> "\"" + "abcdefghijklmnopqrstuvw".substring(random.nextInt(24)) + "\""),
                  growing,
                  n < 45_000 ? "null" : "" + (n / 100 % 5 - 2),
                  orNull(random, () -> "" + random.nextBoolean()),
                  listOf(random, struct));
      rows.add(JSON.readTree(json));
      produceVerbatim(json);
    }

    loadAtOnce(rows.size());

    List<List<String>> stored = select("SELECT to_json(r)::VARCHAR FROM %s r ORDER BY n");
    assertThat(stored).hasSameSizeAs(rows);
    for (int n = 0; n < rows.size(); n++) {
      assertThat(JSON.readTree(stored.get(n).get(0))).isEqualTo(rows.get(n));
    }
    assertThat(
            selectChunks("SELECT encodings FROM %s WHERE path_in_schema = 'growing'")
                .get(0)
                .get(0)
                .split(", ", -1))
        .contains("PLAIN", "PLAIN_DICTIONARY");
  }

  @Test
  void statisticsBoundTheValuesInTheirTypesOrder() {
    declare(
        """
        {'name':'i','type':'int'}, {'name':'u','type':{'kind':'uint','size':32}}, {'name':'w','type':{'kind':'uint','size':64}},
        {'name':'d','type':'decimal(30,1)'}, {'name':'s','type':'text'}, {'name':'f','type':'double'},
        {'name':'r','type':'real'}, {'name':'b','type':'boolean'}, {'name':'t','type':'boolean'}
        """);
    produce(
        "{'i':3,'u':7,'w':7,'d':1.5,'s':'b','f':-0.5,'r':0.25,'b':true,'t':true}",
        "{'i':-4,'u':4294967295,'w':18446744073709551615,'d':-2.5,'s':'é','f':2.5,'r':-8.5,'b':false}",
        "{'u':1,'w':1,'d':100000000000000000000,'s':'a'}");

    loadAtOnce(3);

    assertThat(
            selectChunks(
                "SELECT stats_min_value, stats_max_value, stats_null_count FROM %s ORDER BY column_id"))
        .containsExactly(
            row(-4, 3, 1),
            row(1, 4294967295L, 0),
            row(1, "18446744073709551615", 0),
            row("-2.5", "100000000000000000000.0", 0),
            row("a", "é", 0),
            row(-0.5, 2.5, 1),
            row(-8.5, 0.25, 1),
            row(false, true, 1),
            row(true, true, 2));
  }

  @Test
  void cutStatisticsAndNanHideNoRow() {
    String stem = "z".repeat(5000);
    produce("{'s':'" + stem + "a','f':'NaN'}", "{'s':'" + stem + "b','f':1}");

    sink.set("column.f.type", "double");
    loadAtOnce(2);

    assertThat(select("SELECT length(min(s)), length(max(s)) FROM %s"))
        .containsExactly(row(5001, 5001));
    assertThat(select("SELECT count(*) FROM %s WHERE s = '" + stem + "b'")).containsExactly(row(1));
    assertThat(select("SELECT count(*) FROM %s WHERE f > 2")).containsExactly(row(1));
  }

  @Test
  void commitsAsEachFileFills() {
    produceNoise(30_000, 1);

    TaskDriver task =
        sink.unset("commit.interval.ms")
            .set("parquet.file.bytes", 500_000)
            .set("block.rows", 100)
            .start();
    task.runUntil("five files are published", () -> store.files("t").size() >= 5);
    task.stop();

    assertThat(store.files("t"))
        .allSatisfy(file -> assertThat(file.size()).isBetween(500_000L, 750_000L));
  }

  @Test
  void closesTheFullFilesOfEachPartitionBeforeTheCommit() {
    produceNoise(30_000, 3);

    sink.set("parquet.file.bytes", 400_000)
        .set("parquet.partition.by", "p")
        .set("block.rows", 100)
        .set("memory.bytes", 4 << 20);
    loadAtOnce(30_000);

    assertNumbers(0, 30_000);
    assertThat(store.files("t")).allSatisfy(file -> assertThat(file.size()).isLessThan(800_000L));
    assertThat(store.files("t"))
        .filteredOn(file -> file.size() < 400_000)
        .hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void makesNoFileForConnectsOwnOffsetCommits() {
    produceNumbers(T0, 0, 10);
    TaskDriver task = sink.unset("commit.interval.ms").start();
    task.deliver(10);

    task.commit();

    Await.stays(() -> assertThat(store.files("t")).isEmpty());
    assertThat(sink.groupOffsets().getOrDefault(T0, 0L)).isZero();
  }

  @Test
  void interleavedSchemaVersionsShareOneFile() {
    Schema first = SchemaBuilder.struct().field("n", Schema.INT64_SCHEMA).build();
    Schema second =
        SchemaBuilder.struct()
            .field("n", Schema.INT64_SCHEMA)
            .field("note", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    range(0, 100_000)
        .forEach(
            n ->
                produce(
                    n % 2 == 0
                        ? new Struct(first).put("n", n)
                        : new Struct(second).put("n", n).put("note", "x")));

    sink.takeConvertedValues().set("auto.evolve", true);
    loadAtOnce(100_000);

    assertThat(store.files("t")).hasSize(1);
    assertThat(select("SELECT count(DISTINCT n), count(note) FROM %s"))
        .containsExactly(row(100_000, 50_000));
  }

  @Test
  void aNewNestedFieldAppearsInNewFiles() {
    Schema before = SchemaBuilder.struct().field("a", Schema.INT32_SCHEMA).build();
    Schema after =
        SchemaBuilder.struct()
            .field("b", Schema.STRING_SCHEMA)
            .field("a", Schema.INT32_SCHEMA)
            .build();
    sink.takeConvertedValues().set("auto.evolve", true);
    for (Struct inner :
        List.of(
            new Struct(before).put("a", 1),
            new Struct(after).put("a", 2).put("b", "x"),
            new Struct(before).put("a", 3))) {
      produce(
          new Struct(SchemaBuilder.struct().field("l", SchemaBuilder.array(inner.schema())).build())
              .put("l", List.of(inner)));
      sink.load();
    }

    assertThat(select("SELECT l[1].a, l[1].b FROM %s"))
        .containsExactlyInAnyOrder(row(1, null), row(2, "x"), row(3, null));
  }

  @Test
  void leavesNothingStagedWhenItStopsInTheMiddleOfAFile() {
    produceNoise(20_000, 1);
    TaskDriver task = sink.set("commit.interval.ms", NEVER).start();
    task.runUntil(
        "a file is staged", () -> !store.list("_penstock_offsets/sink/staging").isEmpty());

    task.stop();

    Await.until("it is gone", () -> store.list("_penstock_offsets/sink/staging").isEmpty());
    assertThat(store.files("t")).isEmpty();
  }

  private void produceNoise(int rows, int partitions) {
    Random random = new Random(1);
    byte[] noise = new byte[60];
    for (int n = 0; n < rows; n++) {
      random.nextBytes(noise);
      produce(
          "{'n':"
              + n
              + ",'p':"
              + n % partitions
              + ",'s':'"
              + HexFormat.of().formatHex(noise)
              + "'}");
    }
  }

  private void declare(String columns) {
    byte[] definition =
        ("{'version':1,'columns':[" + columns + "]}").replace('\'', '"').getBytes(UTF_8);
    StorageFailure.running(() -> store.storage().putIfAbsent("t/_schema/1.json", definition));
  }

  private static String orNull(Random random, Supplier<String> value) {
    return random.nextInt(5) == 0 ? "null" : value.get();
  }

  private static String listOf(Random random, Supplier<String> element) {
    return orNull(
        random,
        () ->
            Stream.generate(() -> orNull(random, element))
                .limit(random.nextInt(3))
                .collect(Collectors.joining(",", "[", "]")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "shop"})
  void aReaderThatTakesTheTypesOfTheFirstFileAltersNoWidenedValue(String partitionBy) {
    sink.set("auto.evolve", true).set("parquet.partition.by", partitionBy);
    for (String message :
        List.of(
            "{'shop':'b','price':10,'zip':10115}",
            "{'shop':'c','price':10.5,'zip':10117}",
            "{'shop':'c','price':7,'zip':'01234'}",
            "{'shop':'a','price':0.25,'zip':'007'}")) {
      produce(message);
      sink.load();
    }

    String files = store.localPath("t") + "/**/*.parquet";
    assertThat(store.query("SELECT shop, price::DOUBLE, zip FROM read_parquet('" + files + "')"))
        .containsExactlyInAnyOrder(
            row("b", 10.0, "10115"),
            row("c", 10.5, "10117"),
            row("c", 7.0, "01234"),
            row("a", 0.25, "007"));
  }

  @Test
  void aFinerTimeWidensItsColumnAndAFieldInAnotherCaseFillsIt() {
    sink.takeConvertedValues().set("auto.evolve", true).tolerateErrors();
    for (String spelling : List.of("Timestamp id", "MicroTimestamp id", "MicroTimestamp ID")) {
      String[] words = spelling.split(" ", -1);
      Schema inner =
          SchemaBuilder.struct()
              .field(words[1], SchemaBuilder.int64().name("io.debezium.time." + words[0]))
              .build();
      produce(
          new Struct(SchemaBuilder.struct().field("s", inner).build())
              .put("s", new Struct(inner).put(words[1], 1L)));
      sink.load();
    }

    assertThat(select("SELECT epoch_us(s.id) FROM %s"))
        .containsExactlyInAnyOrder(row(1000), row(1), row(1));
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  void statisticsOfDistinctTextsAreTheirLeastAndGreatest() {
    Random random = new Random(1);
    range(0, 300)
        .forEach(
            n ->
                produce(
                    "{'s':'"
                        + "é~abcdefgh".substring(random.nextInt(3), 3 + random.nextInt(8))
                        + n
                        + "'}"));

    loadAtOnce(300);

    assertThat(selectChunks("SELECT stats_min_value, stats_max_value FROM %s"))
        .isEqualTo(select("SELECT min(s || ''), max(s || '') FROM %s"));
  }

  @Test
  void meetingAnotherTableClosesNoFile() {
    sink.set("block.rows", 1).set("commit.interval.ms", NEVER).set("commit.rows", 5);
    TopicPartition other = new TopicPartition("u", 0);
    produce("{'n':0}", "{'n':1}");
    produce(other, "{'n':0}");
    TaskDriver task = sink.start();
    task.deliver(3);
    produce("{'n':2}");
    produce(other, "{'n':1}");
    task.drain().stop();

    assertNumbers(0, 3);
    assertThat(store.files("t")).hasSize(1);
    assertThat(store.files("u")).hasSize(1);
  }

  @Test
  void aDictionaryTellsApartTextsThatDifferInAnyOneByte() {
    int rows = 20_000;
    range(0, rows)
        .forEach(
            n ->
                produce(
                    "{'n':"
                        + n
                        + ",'s':'"
                        + "a".repeat(n.intValue() % 50)
                        + "b"
                        + "a".repeat(n.intValue() / 50 % 20)
                        + "'}"));
    loadAtOnce(rows);

    assertThat(selectChunks("SELECT encodings FROM %s WHERE path_in_schema = 's'").get(0).get(0))
        .contains("PLAIN_DICTIONARY");
    assertThat(
            select(
                "SELECT count(*) FROM %s WHERE s = repeat('a', n %% 50) || 'b' || repeat('a', n // 50 %% 20)"))
        .containsExactly(row(rows));
  }
}
