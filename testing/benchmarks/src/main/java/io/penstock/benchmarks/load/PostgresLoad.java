package io.penstock.benchmarks.load;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.InputFolder;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.store.PostgresEvents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads a CSV file into PostgreSQL. Each run is a new process, timed from its start to its end. */
public final class PostgresLoad implements Scenario {
  private static final String PSQL = "psql \\copy";
  private static final String TWO_PSQL = "two psql \\copy streams, each with half of the file";
  private static final int SMALL_ROWS = 1000;
  private static final int TENTH = 10;

  private final Options options;
  private final Map<Integer, Workload> workloads = new HashMap<>();

  private record Workload(int rows, PostgresEvents table, CsvFiles files) {}

  public PostgresLoad(Options options) {
    this.options = options;
  }

  @Override
  public String title() {
    return "A CSV file into PostgreSQL";
  }

  @Override
  public Optional<String> ownConditions() {
    return Optional.of("Each process is timed from its start to its end.");
  }

  @Override
  public List<Case> cases() {
    return List.of(
        new Case("load", Role.PENSTOCK, () -> penstock(options.rows)),
        new Case("psql", Role.PEER, () -> psql(options.rows, false)),
        new Case("psql-halves", Role.PEER, () -> psql(options.rows, true)),
        new Case("load-tenth", Role.ENDURANCE, () -> penstock(options.rows / TENTH)),
        new Case("load-small", Role.LIMIT, () -> penstock(SMALL_ROWS)),
        new Case("psql-small", Role.LIMIT, () -> psql(SMALL_ROWS, false)));
  }

  @Override
  public List<Goal> goals() {
    return List.of(new Goal("load", PSQL, 2), new Goal("load", TWO_PSQL, 1));
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    Result ours = results.get("load-small");
    Result theirs = results.get("psql-small");
    if (ours == null || theirs == null) {
      return List.of();
    }
    double seconds = SMALL_ROWS / ours.rate();
    double longer = seconds - SMALL_ROWS / theirs.rate();
    return List.of(
        "%,d rows take %.2f s, which is %.2f s longer than with psql (goal: under 1 s, %s)."
            .formatted(SMALL_ROWS, seconds, longer, longer < 1 ? "met" : "missed"));
  }

  private Trial penstock(int rows) {
    Workload work = workload(rows);
    List<String> arguments =
        List.of("--table=" + PostgresEvents.TABLE, work.files().whole().toString());
    List<String> command = Commands.load(options, work.table().database().settings(), arguments);
    return Trial.of(
        "bin/penstock load of %,d rows".formatted(rows), () -> run(work, List.of(command)));
  }

  private Trial psql(int rows, boolean inHalves) {
    Workload work = workload(rows);
    List<List<String>> commands =
        (inHalves ? work.files().halves() : List.of(work.files().whole()))
            .stream()
                .map(file -> "\\copy " + PostgresEvents.TABLE + " FROM '" + file + "' CSV HEADER")
                .map(copy -> Commands.psql(work.table().database(), List.of(copy)))
                .toList();
    return Trial.of(inHalves ? TWO_PSQL : PSQL, () -> run(work, commands));
  }

  private Workload workload(int rows) {
    return workloads.computeIfAbsent(
        rows,
        key ->
            new Workload(
                rows, new PostgresEvents(rows), new CsvFiles(new InputFolder(options), rows)));
  }

  private static Measurement run(Workload work, List<List<String>> commands) {
    Destination table = work.table().emptyTable(1, Role.PENSTOCK);
    work.table().database().execute("DROP TABLE IF EXISTS penstock_offsets");
    Measurement measured = Commands.time(work.rows(), commands);
    var unused = table.check();
    return measured;
  }
}
