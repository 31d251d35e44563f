package io.penstock.cli.operate;

import io.penstock.cli.KafkaOptions;
import io.penstock.cli.StoreOptions;
import io.penstock.cli.load.Console;
import io.penstock.operations.Progress;
import io.penstock.operations.Report;
import io.penstock.operations.sink.Connector;
import io.penstock.operations.sink.Sink;
import io.penstock.spi.failure.FatalException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and the output that all commands on a sink share. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class SinkCommand implements Callable<Integer> {
  private static final int NEEDS_ATTENTION = 3;

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  CommandSpec spec;

  @Option(
      names = "--connector",
      required = true,
      paramLabel = "FILE|URL",
      description = "The connector's JSON or properties file, or http://HOST:PORT/connectors/NAME.")
  private String connector = "";

  @Mixin private final KafkaOptions brokers = new KafkaOptions();

  @Option(
      names = "--plugin-path",
      paramLabel = "PATH",
      split = ",",
      description = "Folders with the jars of the connector's converters and transforms.")
  private List<Path> pluginPath = new ArrayList<>();

  @Mixin private final StoreOptions overrides = new StoreOptions();

  @Option(names = "--json", description = "Print JSON instead of tables.")
  private boolean json;

  abstract Report run(Sink sink, Progress progress) throws InterruptedException;

  Report run(Connector found, Map<String, String> overridden, Progress progress)
      throws InterruptedException {
    try (Sink sink = new Sink(found, overridden, brokers.settings(), pluginPath)) {
      return run(sink, progress);
    }
  }

  @Override
  public Integer call() throws InterruptedException {
    Console console = new Console(spec.commandLine().getErr(), Ansi.AUTO.enabled());
    Report report;
    try {
      report = run(new Connector(connector), overrides.settings(), console::progress);
    } catch (FatalException e) {
      throw e.withSettingNamed();
    } finally {
      console.clear();
    }
    print(report);
    return report.needsAttention() ? NEEDS_ATTENTION : ExitCode.OK;
  }

  /** Shows a report now, and returns the one to go on with. JSON is one line, so it comes last. */
  Report printAhead(Report report) {
    (json ? spec.commandLine().getErr() : spec.commandLine().getOut())
        .printf("%s%n", report.text())
        .flush();
    return json ? report : new Report();
  }

  void print(Report report) {
    if (!isOutputClosed()) {
      spec.commandLine().getOut().println(json ? report.json() : report.text());
      spec.commandLine().getOut().flush();
    }
  }

  /** The JVM outlives a closed pipe, and {@code System.out} keeps that error to itself. */
  boolean isOutputClosed() {
    return spec.commandLine().getOut().checkError() || System.out.checkError();
  }
}
