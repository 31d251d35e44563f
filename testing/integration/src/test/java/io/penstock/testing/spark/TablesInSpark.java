package io.penstock.testing.spark;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Spark reads what the sink appends to table {@code t}. Spark itself writes the same messages to
 * table {@code twin}, which so has the right partitions and metrics.
 */
abstract class TablesInSpark extends SparkScenario {
  private static final String FORMAT_VERSION = "iceberg.tables.auto-create-props.format-version";
  private static final Samples FLAT = Samples.PRIMITIVES.and(Samples.LISTS);
  private static final Samples ALL = FLAT.and(Samples.NESTED);

  /** A column may have only one transform of time. */
  static Stream<Arguments> specs() {
    return Stream.of(
            "flag, i, l, f, d, small, medium, large, s, b, day, wall, at",
            eachOf("bucket(1000, %s)", "i l small medium large s b day wall at"),
            eachOf("truncate(2, %s)", "s b") + ", " + eachOf("truncate(10, %s)", "i l medium"),
            eachOf("year(%s)", "day wall at"),
            eachOf("month(%s)", "day wall at"),
            eachOf("day(%s)", "day wall at"),
            eachOf("hour(%s)", "wall at"))
        .flatMap(spec -> Stream.of(Arguments.of(spec, 2), Arguments.of(spec, 3)));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void readsEveryTypeFromATableThatTheSinkMade(int version) {
    FLAT.declareTypes(sink.set("auto.create", true).set(FORMAT_VERSION, version));

    load(FLAT);

    createInSpark("twin", FLAT.definition(), "", version);
    assertThat(spark.sql("DESCRIBE t")).containsAll(spark.sql("DESCRIBE twin"));
    assertThat(spark.sql("SHOW TBLPROPERTIES t")).contains(row("format-version", version));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void readsEveryTypeFromItsOwnTableAndFindsTheMetricsThatItWouldWrite(int version) {
    createInSpark("t", ALL.definition(), "", version);

    load(ALL);

    writeTwin(ALL, "", version);
    for (Samples.Column column : Samples.PRIMITIVES.columns()) {
      String metrics =
          "SELECT m.value_count, m.null_value_count, m.nan_value_count, m.lower_bound, m.upper_bound"
              + " FROM (SELECT readable_metrics.%s m FROM default.%s.files)";
      assertThat(spark.sql(metrics.formatted(column.name(), "t")))
          .as(column.name())
          .hasSize(1)
          .isEqualTo(spark.sql(metrics.formatted(column.name(), "twin")));
    }
  }

  /** Spark skips files and row groups by their metrics, statistics and dictionaries. */
  @Test
  void findsEachValueWithAFilter() {
    createInSpark("t", Samples.PRIMITIVES.definition(), "", 2);
    load(Samples.PRIMITIVES);

    for (Samples.Column column : Samples.PRIMITIVES.columns()) {
      String filters =
          Stream.concat(column.values().stream(), Stream.of("null"))
              .map(
                  value ->
                      "SELECT id FROM t WHERE " + column.name() + " <=> " + column.literal(value))
              .collect(Collectors.joining(" UNION ALL "));
      assertThat(values(filters)).as(column.name()).hasSameSizeAs(Samples.PRIMITIVES.messages());
    }
  }

  @ParameterizedTest
  @MethodSource("specs")
  void findsEachRowInThePartitionThatItWouldChoose(String spec, int version) {
    String clause = "PARTITIONED BY (" + spec + ")";
    if (version == 2) {
      createInSpark("t", Samples.PRIMITIVES.definition(), clause, version);
    } else {
      sink.set("auto.create", true).set(FORMAT_VERSION, version).set("iceberg.partition.by", spec);
      Samples.PRIMITIVES.declareTypes(sink);
    }

    load(Samples.PRIMITIVES);

    writeTwin(Samples.PRIMITIVES, clause, version);
    String partitions = "SELECT id, _partition.* FROM %s ORDER BY id";
    assertThat(spark.sql(partitions.formatted("t")))
        .isEqualTo(spark.sql(partitions.formatted("twin")));
  }

  @Test
  void partitionsByANestedField() {
    createInSpark("t", "n int, address struct<city: string>", "PARTITIONED BY (address.city)", 2);
    produce("{'n':1,'address':{'city':'Oslo'}}", "{'n':2,'address':{}}", "{'n':3}");

    sink.load();

    assertThat(spark.sql("SELECT n, _partition.* FROM t"))
        .containsExactlyInAnyOrder(row(1, "Oslo"), row(2, null), row(3, null));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theSinkFollowsWhatSparkAltersDuringALoad(int version) {
    createInSpark(
        "t", "n int NOT NULL, old string, gone int", "PARTITIONED BY (bucket(1, n))", version);
    TaskDriver task = sink.tolerateErrors().startTask().assign(T0);
    produce("{'n':1,'old':'a','gone':1}", "{'old':'no n'}");
    task.drain();

    Stream.of(
            "RENAME COLUMN old TO renamed",
            "DROP COLUMN gone",
            "ADD COLUMN gone string FIRST",
            "ALTER COLUMN n TYPE bigint",
            "DROP PARTITION FIELD bucket(1, n)",
            "ADD PARTITION FIELD renamed")
        .forEach(change -> spark.sql("ALTER TABLE t " + change));
    produce("{'n':3000000000,'renamed':'b','gone':'back'}");
    task.drain().stop();

    assertThat(spark.sql("SELECT n, renamed, gone, _partition.renamed FROM t"))
        .containsExactlyInAnyOrder(row(1, "a", null, null), row(3000000000L, "b", "back", "b"));
    assertOneDeadLetter("n");
  }

  @Test
  void readsTheColumnsAndNestedFieldsThatTheSinkAdds() {
    createInSpark("t", "n int, address struct<city: string>", "", 2);
    spark.sql("INSERT INTO t VALUES (1, struct('Oslo'))");
    produce("{'n':2,'address':{'city':'Bergen','zip':5003},'note':'new'}");

    sink.set("auto.evolve", true).load();

    assertThat(spark.sql("SELECT n, address.city, int(address.zip), note FROM t"))
        .containsExactlyInAnyOrder(row(1, "Oslo", null, null), row(2, "Bergen", 5003, "new"));
  }

  @Test
  void readsATableWhoseTypesTheSinkInferred() {
    produce(
        "{'n':1,'at':'2024-02-29T23:59:59Z','time':'12:30:00','a b.c':1.5,'doc':{'k':[1]},'tags':['x']}");

    sink.set("auto.create", true).load();

    assertThat(spark.sql("SELECT * FROM t")).hasSize(1);
    assertThat(spark.sql("SELECT int(n), time, double(`a b.c`) FROM t"))
        .containsExactly(row(1, "12:30:00", "1.5"));
  }

  @Test
  void givesEachRowOfVersion3AnIdOfItsOwn() {
    createInSpark("t", "n bigint", "PARTITIONED BY (bucket(3, n))", 3);
    produceNumbers(T0, 0, 100);
    sink.load();
    spark.sql("INSERT INTO t VALUES (-1)");
    produceNumbers(T0, 100, 200);
    sink.load();

    assertThat(values("SELECT count(DISTINCT _row_id) FROM t")).isEqualTo(List.of("201"));
  }

  private void load(Samples samples) {
    produceVerbatim(samples.messages());
    sink.set("commit.interval.ms", NEVER).set("commit.rows", samples.messages().length).load();
    assertThat(samples.read("t")).hasSameSizeAs(samples.messages()).isEqualTo(samples.expected());
  }

  private void writeTwin(Samples samples, String clauses, int version) {
    createInSpark("twin", samples.definition(), clauses, version);
    spark.sql("INSERT INTO twin " + samples.parsedBySpark());
  }

  private static String eachOf(String transform, String columns) {
    return Stream.of(columns.split(" "))
        .map(transform::formatted)
        .collect(Collectors.joining(", "));
  }
}
