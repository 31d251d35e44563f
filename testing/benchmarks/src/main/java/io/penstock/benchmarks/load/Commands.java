package io.penstock.benchmarks.load;

import io.penstock.benchmarks.MeasuredProcess;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command lines of loaders, and their timing from start to end. */
public final class Commands {
  /**
   * Prints the CPU time of the program that it has run. Status 3 is that of rejects or differences.
   */
  private static final String TIMED =
      "TIMEFORMAT='cpu %U %S'; LC_NUMERIC=C; time \"$@\" || [ $? = 3 ]";

  private static final Pattern CPU = Pattern.compile("(?m)^cpu ([\\d.]+) ([\\d.]+)$");
  private static final Pattern PEAK = Pattern.compile("[\\d,]+ MB in all");

  private Commands() {}

  /** A command line that takes variables and a program, as {@code env} does. */
  static List<String> timed(String... words) {
    List<String> command = new ArrayList<>(List.of("bash", "-c", TIMED, "load", "env"));
    command.addAll(List.of(words));
    return command;
  }

  static List<String> load(Options options, Map<String, String> settings, List<String> arguments) {
    List<String> command = timed();
    if (!options.workerFlags.isEmpty()) {
      command.add("JDK_JAVA_OPTIONS=" + String.join(" ", options.workerFlags));
    }
    command.addAll(List.of(Checkout.resolve("bin/penstock").toString(), "load"));
    Stream.of(settings, options.penstockSettings)
        .forEach(some -> some.forEach((key, value) -> command.add("--set=" + key + "=" + value)));
    command.addAll(arguments);
    return command;
  }

  public static List<String> psql(PostgresDatabase database, List<String> statements) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "PGPASSWORD=" + database.password(),
                PostgresServer.psql(),
                "-X",
                "-h",
                database.host(),
                "-p",
                Integer.toString(database.port()),
                "-U",
                database.user(),
                database.name()));
    statements.forEach(statement -> command.addAll(List.of("-c", statement)));
    return command;
  }

  public static void run(List<String> command) {
    var unused = time(1, List.of(command));
  }

  /** Runs commands side by side, which load so many rows between them. */
  static Measurement time(long rows, List<List<String>> commands) {
    return time(rows, commands, output -> {});
  }

  /** The same, with a check of what the first command has printed. */
  static Measurement time(long rows, List<List<String>> commands, Consumer<String> check) {
    try (TempFolder folder = TempFolder.create("load")) {
      long start = System.nanoTime();
      List<ChildProcess> processes =
          commands.stream()
              .map(
                  command ->
                      ChildProcess.start("The loader", command, folder.resolve("log"), "KILL"))
              .toList();
      processes.forEach(ChildProcess::awaitSuccess);
      double seconds = (System.nanoTime() - start) / 1e9;
      processes.forEach(ChildProcess::close);
      String log = processes.get(0).log();
      check.accept(log);
      return new Measurement(
          rows / seconds,
          CPU.matcher(log)
              .results()
              .findFirst()
              .map(
                  cpu ->
                      Map.of(
                          MeasuredProcess.WORKER,
                          1e6
                              * (Double.parseDouble(cpu.group(1))
                                  + Double.parseDouble(cpu.group(2)))
                              / rows))
              .orElse(Map.of()),
          PEAK.matcher(log).results().map(peak -> "peak memory " + peak.group()).toList());
    }
  }
}
