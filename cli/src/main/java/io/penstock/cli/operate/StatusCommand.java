package io.penstock.cli.operate;

import io.penstock.operations.Progress;
import io.penstock.operations.Report;
import io.penstock.operations.Status;
import io.penstock.operations.sink.Connector;
import io.penstock.operations.sink.Sink;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of {@code penstock status}. */
@Command(
    name = "status",
    description =
        "Shows a sink's stored offsets and lag, or a log export's slot, and the state of the tasks.")
public final class StatusCommand extends SinkCommand {
  @Option(
      names = "--watch",
      arity = "0..1",
      fallbackValue = "5",
      paramLabel = "SECONDS",
      description =
          "Repeat the report at this interval, with rates and the time left to catch"
              + " up. Default: ${FALLBACK-VALUE}.")
  private @Nullable Integer seconds;

  @Override
  Report run(Sink sink, Progress progress) throws InterruptedException {
    return show(new Status(sink)::look);
  }

  @Override
  Report run(Connector found, Map<String, String> overridden, Progress progress)
      throws InterruptedException {
    return found.exportsLog()
        ? show(() -> Status.ofLogExport(found, overridden))
        : super.run(found, overridden, progress);
  }

  private Report show(Supplier<Report> look) throws InterruptedException {
    if (seconds == null) {
      return look.get();
    }
    if (seconds < 1) {
      throw new ParameterException(spec.commandLine(), "--watch must be at least 1");
    }
    while (true) {
      Report report = look.get();
      print(report);
      if (isOutputClosed()) {
        return report;
      }
      TimeUnit.SECONDS.sleep(seconds);
    }
  }
}
