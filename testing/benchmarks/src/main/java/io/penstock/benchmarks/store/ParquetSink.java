package io.penstock.benchmarks.store;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.export.Consumed;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.TempFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The usual events from Kafka to Parquet files, through a worker.
 *
 * @param reference what the peer's files of the same events hold
 */
record ParquetSink(Options options, Supplier<Stage> stage, Supplier<ParquetContents> reference)
    implements Scenario {
  /** Progress shows only at a commit, and the default interval is longer than the load. */
  private static final String COMMIT_MILLIS = "250";

  @Override
  public String title() {
    return "Write Parquet from a worker, with a commit every " + COMMIT_MILLIS + " ms";
  }

  @Override
  public List<Case> cases() {
    return List.of(
        new Case("parquet-worker", Role.PENSTOCK, this::startSink),
        new Case(
            "parquet-nothing",
            Role.LIMIT,
            () -> PostgresInsert.startDiscardingSink(stage.get(), options)));
  }

  private Trial startSink() {
    ParquetContents right = reference.get();
    TempFolder folder = TempFolder.create("parquet");
    Map<String, String> settings = stage.get().commonSettings(Input.AVRO, 1);
    settings.put("connector.class", PostgresInsert.PENSTOCK);
    settings.put("table.name.format", "t0");
    settings.put("auto.create", "true");
    settings.put("commit.interval.ms", COMMIT_MILLIS);
    settings.putAll(stage.get().penstockSettings(Input.AVRO));
    return new ConnectorTrial(
        stage.get(),
        stage.get().startWorker(List.of(Checkout.install(Checkout.fullArchive()))),
        settings,
        connector -> {
          // Each load has a lake of its own.
          Path lake = folder.resolve(connector);
          settings.put("connection.url", "file://" + lake);
          return new Consumed(
              stage.get().kafka(), connector, options.rows, () -> check(lake, right), Map.of());
        });
  }

  private List<String> check(Path lake, ParquetContents right) {
    ParquetContents files = ParquetContents.of(lake);
    files.requireSame(options.rows, right);
    return List.of(files.describe());
  }
}
