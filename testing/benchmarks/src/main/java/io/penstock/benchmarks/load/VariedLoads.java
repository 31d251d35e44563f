package io.penstock.benchmarks.load;

import io.penstock.benchmarks.InputFolder;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeFiles;
import io.penstock.benchmarks.shape.ShapeRows;
import io.penstock.benchmarks.store.ClickHouseTarget;
import io.penstock.benchmarks.store.DuckDbTarget;
import io.penstock.benchmarks.store.MariaDbTarget;
import io.penstock.benchmarks.store.PostgresTarget;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.PostgresDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The load command on each {@link LoadVariation}, beside the store's own loader, whose rows it must
 * match.
 */
public final class VariedLoads implements Scenario {
  private static final double REJECTS_GOAL = 0.8;

  private final Options options;
  private final Supplier<Stage> stage;
  private final InputFolder inputs;
  private final Map<LoadVariation.Store, LoadTarget> targets =
      new EnumMap<>(LoadVariation.Store.class);
  private final Set<LoadTarget> warm = new HashSet<>();
  private final Map<LoadVariation, String> rightChecksums = new HashMap<>();

  public VariedLoads(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
    inputs = new InputFolder(options);
  }

  @Override
  public String title() {
    return "The load command on other inputs and stores";
  }

  @Override
  public Optional<String> ownConditions() {
    return Optional.of("Each load is timed from its start to its end. The worker is the command.");
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (LoadVariation variation : LoadVariation.ALL) {
      if (variation.yardstick().equals(variation)) {
        cases.add(
            new Case(
                peerName(variation),
                Role.PEER,
                () -> Trial.of(target(variation).peer(), () -> runPeer(variation))));
      }
      cases.add(
          new Case(
              name(variation),
              Role.PENSTOCK,
              () -> Trial.of("bin/penstock load", () -> runCommand(variation))));
    }
    return cases;
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    List<String> lines = new ArrayList<>();
    for (LoadVariation variation : LoadVariation.ALL) {
      compare(results, name(variation), peerName(variation.yardstick()), 1).ifPresent(lines::add);
    }
    compare(results, "load-rejected", name(LoadVariation.PLAIN), REJECTS_GOAL)
        .ifPresent(lines::add);
    return List.of(String.join("\n", lines));
  }

  private static Optional<String> compare(
      Map<String, Result> results, String name, String other, double goal) {
    Result ours = results.get(name);
    Result theirs = results.get(other);
    if (ours == null || theirs == null) {
      return Optional.empty();
    }
    double ratio = ours.rate() / theirs.rate();
    return Optional.of(
        "- %s: %.2f times as fast as %s (goal %s, %s)"
            .formatted(name, ratio, other, goal, ratio >= goal ? "met" : "missed"));
  }

  private Measurement runPeer(LoadVariation variation) {
    LoadTarget target = target(variation);
    ShapeFiles files = files(variation);
    // Writing the files is no part of the time.
    var unusedSources = sources(variation);
    var unusedFile = files.goodCsv();
    // Nor is a server's first load, for which it makes its log files.
    if (warm.add(target)) {
      var unusedSettings = target.emptied(variation.shape());
      target.loadAsPeer(files, variation.source());
    }
    var unusedSettings = target.emptied(variation.shape());
    long start = System.nanoTime();
    target.loadAsPeer(files, variation.source());
    double seconds = (System.nanoTime() - start) / 1e9;
    rightChecksums.computeIfAbsent(variation, key -> target.checksum(key.shape()));
    return new Measurement(files.rows() / seconds, Map.of(), List.of());
  }

  private Measurement runCommand(LoadVariation variation) {
    if (!rightChecksums.containsKey(variation.yardstick())) {
      var unused = runPeer(variation.yardstick());
    }
    LoadTarget target = target(variation);
    try (TempFolder folder = TempFolder.create("rejects")) {
      List<String> arguments = new ArrayList<>(sources(variation));
      arguments.add("--table=t");
      if (variation.shape().flaw() != Shape.Flaw.NONE) {
        arguments.add("--rejects=" + folder.resolve("rejects"));
      }
      if (variation.store() == LoadVariation.Store.JDBC) {
        arguments.add("--set=store=jdbc");
      }
      Measurement measured =
          Commands.time(
              variation.rows(options),
              List.of(Commands.load(options, target.emptied(variation.shape()), arguments)));
      String found = target.checksum(variation.shape());
      String right = rightChecksums.get(variation.yardstick());
      if (!found.equals(right)) {
        throw new StackException("The table has " + found + " instead of " + right);
      }
      return measured;
    }
  }

  private List<String> sources(LoadVariation variation) {
    ShapeFiles files = files(variation);
    return switch (variation.source()) {
      case CSV -> List.of(files.csv().toString());
      case GZIP -> List.of(files.gzip().toString());
      case FILES -> files.smallCsvs().stream().map(Path::toString).toList();
      case FIXED -> List.of("--no-header", "--widths=" + files.widths(), files.fixed().toString());
      case JSON -> List.of(files.json().toString());
      case AVRO -> List.of(files.avro().toString());
      case PARQUET -> List.of(files.parquet().toString());
      case TOPIC -> {
        stage
            .get()
            .fillOnce("load", Stage.PARTITIONS, files.rows(), new ShapeRows(files.shape())::json);
        yield List.of("kafka://" + stage.get().kafka().bootstrapServers() + "/load");
      }
      case TABLE -> {
        PostgresDatabase origin = ((PostgresTarget) target(variation)).origin(files);
        yield List.of(
            "--from-url=" + origin.url(),
            "--from-user=" + origin.user(),
            "--from-set=connection.password=" + origin.password(),
            "--from-table=t");
      }
    };
  }

  private LoadTarget target(LoadVariation variation) {
    return targets.computeIfAbsent(
        variation.yardstick().store(),
        store ->
            switch (store) {
              case POSTGRES, JDBC -> new PostgresTarget();
              case MARIADB -> new MariaDbTarget();
              case DUCKDB -> new DuckDbTarget(false);
              case PARQUET -> new DuckDbTarget(true);
              case CLICKHOUSE -> new ClickHouseTarget();
            });
  }

  private ShapeFiles files(LoadVariation variation) {
    return new ShapeFiles(inputs, variation.shape(), variation.rows(options));
  }

  private static String name(LoadVariation variation) {
    return "load-" + variation.name();
  }

  private static String peerName(LoadVariation variation) {
    return name(variation) + "-peer";
  }
}
