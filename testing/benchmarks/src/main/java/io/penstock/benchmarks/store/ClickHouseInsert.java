package io.penstock.benchmarks.store;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Lazy;
import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.ClickHouseServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Inserts into ClickHouse. The worker's CPU time is compared, since the server may be emulated. */
public final class ClickHouseInsert implements Scenario {
  private static final String PEER = "ch-peer";
  private static final Map<String, Integer> TIMES_LESS_CPU = Map.of("ch-avro", 6, "ch-structs", 4);

  private final Options options;
  private final Supplier<Stage> stage;
  private final Supplier<ClickHouseEvents> events;

  public ClickHouseInsert(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
    this.events = new Lazy<>(() -> new ClickHouseEvents(options.rows));
  }

  /** Penstock's settings for loading events into this database. */
  static Map<String, String> settings(Stage stage, Input input, ClickHouseDatabase database) {
    Map<String, String> settings = stage.commonSettings(input, 1);
    settings.put("connector.class", "io.penstock.connector.PenstockSinkConnector");
    settings.putAll(database.settings());
    settings.put("table.name.format", ClickHouseEvents.TABLE);
    settings.putAll(stage.penstockSettings(input));
    return settings;
  }

  public static Map<String, String> peerSettings(ClickHouseDatabase database) {
    return Map.of(
        "connector.class",
        "com.clickhouse.kafka.connect.ClickHouseSinkConnector",
        "hostname",
        database.host(),
        "port",
        Integer.toString(database.port()),
        "database",
        database.name(),
        "username",
        database.user(),
        "password",
        database.password());
  }

  @Override
  public String title() {
    return "Insert into ClickHouse";
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("ch-avro", Role.PENSTOCK, () -> penstock(Input.AVRO)));
    cases.add(new Case("ch-structs", Role.PENSTOCK, () -> penstock(Input.STRUCTS)));
    Path folder = options.clickHousePeer;
    if (folder != null) {
      cases.add(new Case(PEER, Role.PEER, () -> peer(folder)));
    }
    cases.add(
        new Case("ch-parts", Role.ENDURANCE, () -> new PartsTrial(stage.get(), events.get())));
    return cases;
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    List<String> lines = new ArrayList<>();
    if (ClickHouseServer.isEmulated()) {
      lines.add("The server is emulated, so rows/s say nothing about the sinks.");
    }
    Result peer = results.get(PEER);
    results.forEach(
        (name, ours) -> {
          Integer goal = TIMES_LESS_CPU.get(name);
          if (peer != null && goal != null) {
            double ratio = workerCpu(peer) / workerCpu(ours);
            lines.add(
                "%s takes 1/%.1f of the peer's worker CPU. Goal: 1/%d, %s."
                    .formatted(name, ratio, goal, ratio >= goal ? "met" : "missed"));
          }
        });
    return lines;
  }

  private static double workerCpu(Result result) {
    return result.cpuMicrosPerRow(MeasuredProcess.WORKER).orElseThrow();
  }

  private Trial penstock(Input input) {
    return trial(Stage.penstockFolder(), settings(stage.get(), input, events.get().database()));
  }

  private Trial peer(Path folder) {
    Map<String, String> settings = stage.get().commonSettings(Input.STRUCTS, 1);
    settings.putAll(peerSettings(events.get().database()));
    settings.put("topic2TableMap", settings.get("topics") + "=" + ClickHouseEvents.TABLE);
    settings.putAll(options.settingsOfPeer(PEER));
    return trial(folder, settings);
  }

  private Trial trial(Path plugin, Map<String, String> settings) {
    ConnectWorker worker = stage.get().startWorker(List.of(plugin));
    return new ConnectorTrial(
        stage.get(), worker, settings, connector -> events.get().emptyTable());
  }
}
