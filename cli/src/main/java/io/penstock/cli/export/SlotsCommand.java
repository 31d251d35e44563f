package io.penstock.cli.export;

import io.penstock.cli.StoreOptions;
import io.penstock.operations.Report;
import io.penstock.operations.export.SlotReports;
import io.penstock.spi.store.StoreSettings;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of {@code penstock slots}. */
@Command(
    name = "slots",
    sortOptions = false,
    description = "Shows how much log each replication slot holds back, or drops a slot.")
public final class SlotsCommand implements Callable<Integer> {
  private static final int NEEDS_ATTENTION = 3;

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Mixin private final StoreOptions store = new StoreOptions();

  @Option(
      names = "--drop",
      paramLabel = "SLOT",
      description =
          "Drop this slot and the publication of the same name. Its export must have stopped, and can then only start afresh.")
  private @Nullable String drop;

  @Option(names = "--json", description = "Print the report as one line of JSON.")
  private boolean json;

  @Override
  public Integer call() {
    Map<String, String> settings = store.settings();
    if (!settings.containsKey(StoreSettings.URL)) {
      throw new ParameterException(spec.commandLine(), "Give --url");
    }
    Report report = drop == null ? SlotReports.list(settings) : SlotReports.drop(settings, drop);
    spec.commandLine().getOut().println(json ? report.json() : report.text());
    return report.needsAttention() ? NEEDS_ATTENTION : ExitCode.OK;
  }
}
