package io.penstock.benchmarks.store;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Lazy;
import io.penstock.benchmarks.LoadMeter;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;

/** Inserts into an InnoDB table that has no key. */
public final class MariaDbInsert implements Scenario {
  public static final String PEER_SUFFIX = "-mariadb";
  private static final String NOTHING = "mariadb-nothing";
  private static final String FILES = "mariadb-files";
  private static final double SHARE_OF_LIMIT = 0.85;

  private final Options options;
  private final Supplier<Stage> stage;
  private final Supplier<MariaDbEvents> events;

  public MariaDbInsert(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
    this.events = new Lazy<>(() -> new MariaDbEvents(options.rows));
  }

  @Override
  public String title() {
    return "Insert into MariaDB";
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    cases.add(new Case("mariadb", Role.PENSTOCK, () -> penstock(Input.AVRO)));
    cases.add(new Case("mariadb-structs", Role.PENSTOCK, () -> penstock(Input.STRUCTS)));
    options.peers.forEach(
        (name, folder) ->
            cases.add(
                new Case(name + PEER_SUFFIX, Role.PEER, () -> peer(name + PEER_SUFFIX, folder))));
    cases.add(
        new Case(
            NOTHING, Role.LIMIT, () -> PostgresInsert.startDiscardingSink(stage.get(), options)));
    cases.add(new Case(FILES, Role.LIMIT, () -> new ReadyFiles(events.get())));
    return cases;
  }

  @Override
  public List<Goal> goals() {
    return List.of(new Goal("mariadb", PostgresInsert.CONFLUENT, 1.5));
  }

  /** The server and the Connect runtime share the cores, so their times per row add up. */
  @Override
  public List<String> conclusions(Map<String, Result> results) {
    Result ours = results.get("mariadb");
    Result nothing = results.get(NOTHING);
    Result files = results.get(FILES);
    if (ours == null || nothing == null || files == null) {
      return List.of();
    }
    double limit = 1 / (1 / files.rate() + 1 / nothing.rate());
    double share = ours.rate() / limit;
    return List.of(
        "Ready files and a sink that does nothing together allow %,.0f rows/s. mariadb reaches %.0f%% of that. Goal: %.0f%%, %s."
            .formatted(
                limit,
                100 * share,
                100 * SHARE_OF_LIMIT,
                share >= SHARE_OF_LIMIT ? "met" : "missed"));
  }

  private Trial penstock(Input input) {
    Map<String, String> settings = settings(input, PostgresInsert.PENSTOCK);
    settings.putAll(stage.get().penstockSettings(input));
    return trial(stage.get().startWorker(List.of(Stage.penstockFolder())), settings);
  }

  private Trial peer(String name, Path folder) {
    ConnectWorker worker = stage.get().startWorker(List.of(withDriver(folder)));
    Map<String, String> settings = settings(Input.STRUCTS, PostgresInsert.sinkClass(worker));
    settings.putAll(events.get().host().peerSettings());
    settings.putAll(options.settingsOfPeer(name));
    return trial(worker, settings);
  }

  private Map<String, String> settings(Input input, String connectorClass) {
    Map<String, String> settings = stage.get().commonSettings(input, 1);
    settings.put("connector.class", connectorClass);
    settings.putAll(events.get().host().database().settings());
    settings.put("table.name.format", MariaDbEvents.TABLE);
    return settings;
  }

  private Trial trial(ConnectWorker worker, Map<String, String> settings) {
    return new ConnectorTrial(
        stage.get(), worker, settings, connector -> events.get().emptyTable());
  }

  /** A copy of a peer's plugin with the drivers that Penstock has. */
  public static Path withDriver(Path plugin) {
    Path copy = TempFolder.create("peer").path();
    try (Stream<Path> files = Files.walk(plugin)) {
      for (Path jar :
          files
              .filter(file -> file.getFileName().toString().matches("(?!mariadb).*\\.jar"))
              .toList()) {
        Files.copy(jar, copy.resolve(jar.getFileName()));
      }
      for (Class<?> driver : List.of(org.mariadb.jdbc.Driver.class, DuckDBDriver.class)) {
        String jar = driver.getProtectionDomain().getCodeSource().getLocation().toString();
        Files.copy(Path.of(URI.create(jar)), copy.resolve(driver.getName() + ".jar"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return copy;
  }

  private record ReadyFiles(MariaDbEvents events) implements Trial {
    @Override
    public String contender() {
      return "LOAD DATA streams from ready files, one for each task";
    }

    @Override
    public Measurement run() {
      LoadMeter meter = new LoadMeter(events.emptyTable(), Map.of());
      CompletableFuture<Void> sent = events.sendFiles();
      return meter.measure(() -> sent.getNow(null));
    }
  }
}
