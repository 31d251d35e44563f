package io.penstock.benchmarks;

import static java.util.Objects.requireNonNull;

import io.penstock.benchmarks.Scenario.Case;
import io.penstock.benchmarks.Scenario.Role;
import io.penstock.benchmarks.Scenario.Trial;
import io.penstock.benchmarks.export.LogExports;
import io.penstock.benchmarks.export.LoneRowExport;
import io.penstock.benchmarks.export.PostgresExport;
import io.penstock.benchmarks.iceberg.IcebergLoads;
import io.penstock.benchmarks.load.PostgresLoad;
import io.penstock.benchmarks.load.PostgresVerify;
import io.penstock.benchmarks.load.VariedLoads;
import io.penstock.benchmarks.production.ProductionTables;
import io.penstock.benchmarks.shape.ShapeExport;
import io.penstock.benchmarks.shape.ShapeInsert;
import io.penstock.benchmarks.store.ClickHouseInsert;
import io.penstock.benchmarks.store.CompressionPolicies;
import io.penstock.benchmarks.store.MariaDbInsert;
import io.penstock.benchmarks.store.ParquetWrite;
import io.penstock.benchmarks.store.PostgresInsert;
import io.penstock.benchmarks.store.PostgresUpsert;
import io.penstock.cli.Penstock;
import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.StackException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The entry point of {@code bin/bench}. */
@Command(
    name = "bench",
    sortOptions = false,
    mixinStandardHelpOptions = true,
    versionProvider = Penstock.Version.class,
    description =
        "Measures Penstock beside other connectors and the limits of the servers, on the same events,"
            + " and checks the result of every load.")
public final class Bench implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Mixin private final Options options = new Options();

  private final Supplier<Stage> stage = new Lazy<>(() -> new Stage(options));

  private Bench() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.US);
    Penstock.runAndExit(new Bench(), arguments);
  }

  /** The names of the cases that run with no peer's folder given. */
  public static List<String> caseNames() {
    return namesOf(new Bench().scenarios());
  }

  /** The text that {@code --list} prints. */
  public static String caseDescriptions() throws IOException {
    try (InputStream text = requireNonNull(Bench.class.getResourceAsStream("cases.txt"))) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static List<String> namesOf(List<Scenario> scenarios) {
    return scenarios.stream().flatMap(s -> s.cases().stream()).map(Case::name).toList();
  }

  private List<Scenario> scenarios() {
    List<Scenario> scenarios =
        new ArrayList<>(
            List.of(
                new PostgresInsert(options, stage),
                new JsonMessages(options, stage),
                new PostgresUpsert(options, stage, false),
                new PostgresUpsert(options, stage, true),
                new PostgresExport(options, stage),
                new PostgresLoad(options),
                new PostgresVerify(options, stage),
                new VariedLoads(options, stage),
                new ClickHouseInsert(options, stage),
                new CompressionPolicies(options, stage),
                new MariaDbInsert(options, stage)));
    scenarios.addAll(ProductionTables.all(options, stage));
    scenarios.addAll(ParquetWrite.all(options, stage));
    scenarios.add(new IcebergLoads(options, stage));
    scenarios.addAll(ShapeInsert.all(options, stage));
    scenarios.addAll(ShapeExport.all(options, stage));
    scenarios.addAll(LogExports.all(options, stage));
    scenarios.add(LoneRowExport.byCursor(options, stage));
    scenarios.add(LoneRowExport.fromLog(options, stage));
    return scenarios;
  }

  @Override
  public Integer call() throws IOException {
    if (options.listsCases) {
      System.out.print(caseDescriptions());
      return ExitCode.OK;
    }
    List<Scenario> scenarios = scenarios();
    checkOptions(namesOf(scenarios));
    int exitCode = ExitCode.OK;
    for (Scenario scenario :
        scenarios.stream().filter(s -> s.cases().stream().anyMatch(this::isNamed)).toList()) {
      List<Result> results = new ArrayList<>();
      for (Case chosen : scenario.cases().stream().filter(this::isChosen).toList()) {
        try {
          results.add(run(chosen));
        } catch (StackException failure) {
          if (AtExit.hasBegun()) {
            throw failure;
          }
          // The other cases may have taken minutes, so they are still reported.
          System.err.println(chosen.name() + " FAILED: " + failure.getMessage());
          exitCode = ExitCode.SOFTWARE;
        }
      }
      new Report(scenario, options, results).print();
    }
    return exitCode;
  }

  private Result run(Case chosen) {
    System.out.println(chosen.name());
    boolean once = chosen.role() == Role.ENDURANCE;
    int rounds = once ? 1 : options.rounds;
    List<Measurement> measured = new ArrayList<>();
    try (Trial trial = chosen.start().get()) {
      int warmUps = once || trial.isWarm() ? 0 : options.warmUps;
      for (int round = 1 - warmUps; round <= rounds; round++) {
        Instant start = Instant.now();
        Measurement measurement = trial.run();
        System.out.printf(
            "  %-8s %,10.0f rows/s, %.1f s with set-up and check%n",
            round < 1 ? "warm-up" : "round " + round,
            measurement.rowsPerSecond(),
            Duration.between(start, Instant.now()).toMillis() / 1000.0);
        if (round >= 1) {
          measured.add(measurement);
        }
      }
      return new Result(chosen, trial.contender(), measured);
    }
  }

  private boolean isNamed(Case candidate) {
    return options.cases.stream().anyMatch(pattern -> matches(pattern, candidate.name()));
  }

  private static boolean matches(String pattern, String name) {
    return name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q"));
  }

  private boolean isChosen(Case candidate) {
    return isNamed(candidate)
        || options.peers.keySet().stream()
            .anyMatch(peer -> (candidate.name() + "-").startsWith(peer + "-"));
  }

  private void checkOptions(List<String> cases) {
    require(options.rows >= 10_000, "--rows must be at least 10000");
    require(options.rounds >= 1, "--rounds must be at least 1");
    require(options.warmUps >= 0, "--warm-ups must not be negative");
    for (String pattern : options.cases) {
      require(
          cases.stream().anyMatch(name -> matches(pattern, name)),
          "No case is named " + pattern + ". bin/bench --list describes the cases.");
    }
    require(Set.copyOf(cases).size() == cases.size(), "A --peer has the name of another case");
    options.peers.forEach(
        (name, folder) -> require(Files.isDirectory(folder), "--peer: no folder " + folder));
    for (String key : options.peerSettings.keySet()) {
      require(
          key.matches("(debezium[.-]|(ch-peer|iceberg-apache)\\.).*")
              || options.peers.keySet().stream()
                  .anyMatch(peer -> key.startsWith(peer + ".") || key.startsWith(peer + "-")),
          "--peer-set " + key + " does not begin with the name of a peer");
    }
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }
}
