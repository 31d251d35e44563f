package io.penstock.benchmarks.export;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.LoadMeter;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.spi.store.StoreSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The command as a user runs it, so each run is a new JVM that starts cold. */
public record ExportCommandTrial(
    Stage stage, Options options, Map<String, String> settings, ExportedTopics topics)
    implements Scenario.Trial {
  private static final String HEAP = "256m";

  static ChildProcess start(
      Stage stage, Options options, String job, Map<String, String> settings, String... more) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "PENSTOCK_PASSWORD=" + settings.getOrDefault(StoreSettings.PASSWORD, ""),
                "JDK_JAVA_OPTIONS=-Xmx" + HEAP + " " + String.join(" ", options.workerFlags),
                Checkout.resolve("bin/penstock").toString(),
                "export",
                "--job=" + job,
                "--bootstrap-server=" + stage.kafka().bootstrapServers()));
    Map<String, String> all = new HashMap<>(settings);
    all.remove(StoreSettings.PASSWORD);
    all.putAll(options.penstockSettings);
    all.forEach((key, value) -> command.add("--set=" + key + "=" + value));
    command.addAll(List.of(more));
    return ChildProcess.start(
        "The export", command, TempFolder.create("export").resolve("log"), "KILL");
  }

  @Override
  public String contender() {
    return "bin/penstock export in a heap of " + HEAP;
  }

  @Override
  public Measurement run() {
    return run(UUID.randomUUID().toString());
  }

  Measurement run(String job) {
    Destination destination = topics.emptied();
    try (ChildProcess export = start(stage, options, job, settings)) {
      Measurement measurement =
          new LoadMeter(
                  destination,
                  Map.of(
                      MeasuredProcess.WORKER,
                      export::cpuTime,
                      MeasuredProcess.BROKER,
                      stage::brokerCpuTime))
              .measure(export::checkNotFailed);
      export.awaitSuccess();
      return measurement;
    }
  }
}
