package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The long form of the fault harness. Its options are in docs/internals/faults.md. */
@EnabledIfSystemProperty(named = "long", matches = "true")
class LongFaultsIT {
  private static final String RUNS =
      System.getProperty(
          "penstock.faults.runs",
          "postgres:200:20000000,mariadb+jdbc+parquet+exporter:40:4000000,duckdb+h2+sqlite:14:1400000,parquet_s3:12:1200000,clickhouse:12:300000,iceberg_rest+iceberg_jdbc:20:400000,iceberg_s3:16:200000,iceberg:9:200000,iceberg_changes:12:100000,postgres_changes+mariadb_changes:20:200000,log:12:100000,log_newest:12:100000");

  static Stream<String> runs() {
    return Stream.of(RUNS.split(",", -1));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void losesAndRepeatsNothing(String run) throws Exception {
    String[] parts = run.toUpperCase(Locale.ROOT).split(":", -1);
    List<Party> parties = Stream.of(parts[0].split("\\+", -1)).map(Party::valueOf).toList();
    List<Fault> kinds =
        parties.stream().allMatch(Party::hasNoLink)
            ? Fault.ofEmbeddedStores()
            : parties.stream().allMatch(Party::changesRows)
                ? Fault.ofChanges()
                : List.of(Fault.values());
    List<Fault> faults = Fault.draw(kinds, Integer.parseInt(parts[1]), FaultsIT.SEED);
    int rows = Integer.parseInt(parts[2]);

    assertThat(new FaultRun(parties, faults, rows, FaultsIT.SEED, Plugins.complete()).violations())
        .isEmpty();
  }
}
