package io.penstock.testing.spark;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.Spark;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads the folders of the Parquet store, with no catalog. */
abstract class HiveLayoutInSpark extends SinkScenario<ParquetFixture> {
  private final Spark spark = Spark.shared();
  private final String folder = "parquet.`" + store.lake().url() + "/t`";

  HiveLayoutInSpark() {
    super(new ParquetFixture(Lake.Kind.LOCAL));
    sink.set("auto.create", true);
    spark.sql("USE spark_catalog");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "lz4", "zstd", "gzip"})
  void readsEveryType(String codec) {
    Samples samples = Samples.PRIMITIVES.and(Samples.LISTS);
    samples.declareTypes(sink);
    produceVerbatim(samples.messages());

    sink.set("compression.codec", codec).load();

    assertThat(samples.read(folder))
        .hasSameSizeAs(samples.messages())
        .isEqualTo(samples.expected());
  }

  @Test
  void readsPartitionsFromTheNamesOfFolders() {
    produce(
        "{'n':1,'place':'a/b=c%20+ d','at':'2024-02-29T23:59:59Z'}",
        "{'n':2,'place':null,'at':'2024-03-01T00:00:00Z'}", "{'n':3,'place':'NO','at':null}");

    sink.set("column.at.type", "timestamptz")
        .set("parquet.partition.by", "place,dt=date(at)")
        .load();

    assertThat(spark.sql("SELECT int(n), place, dt FROM " + folder))
        .containsExactlyInAnyOrder(
            row(1, "a/b=c%20+ d", "2024-02-29"), row(2, null, "2024-03-01"), row(3, "NO", null));
    assertThat(spark.sql("SELECT int(n) FROM " + folder + " WHERE dt = DATE '2024-03-01'"))
        .containsExactly(row(2));
  }
}
