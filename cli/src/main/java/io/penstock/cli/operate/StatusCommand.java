package io.penstock.cli.operate;

import io.penstock.operations.Progress;
import io.penstock.operations.Report;
import io.penstock.operations.Status;
import io.penstock.operations.sink.Sink;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of {@code penstock status}. */
@Command(
    name = "status",
    description = "Shows a sink's stored offsets, its lag and the state of its tasks.")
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
    Status status = new Status(sink);
    if (seconds == null) {
      return status.look();
    }
    if (seconds < 1) {
      throw new ParameterException(spec.commandLine(), "--watch must be at least 1");
    }
    while (true) {
      Report report = status.look();
      print(report);
      if (isOutputClosed()) {
        return report;
      }
      TimeUnit.SECONDS.sleep(seconds);
    }
  }
}
