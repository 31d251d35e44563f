package io.penstock.cli;

import io.penstock.cli.demo.DemoCommand;
import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.export.ExportCommand;
import io.penstock.cli.export.SlotsCommand;
import io.penstock.cli.load.LoadCommand;
import io.penstock.cli.load.TuneCommand;
import io.penstock.cli.operate.ConvertCommand;
import io.penstock.cli.operate.DeadLettersCommand;
import io.penstock.cli.operate.PreviewCommand;
import io.penstock.cli.operate.RewindCommand;
import io.penstock.cli.operate.StatusCommand;
import io.penstock.cli.operate.VerifyCommand;
import io.penstock.operations.Report;
import io.penstock.operations.Times;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.failure.Secrets;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point of the command line. */
@Command(
    name = "penstock",
    description =
        "Bulk-loads Kafka topics and files into databases, and exports tables to Kafka, exactly once.",
    subcommands = {
      DemoCommand.class,
      LoadCommand.class,
      ExportCommand.class,
      SlotsCommand.class,
      TuneCommand.class,
      StatusCommand.class,
      PreviewCommand.class,
      VerifyCommand.class,
      DeadLettersCommand.class,
      RewindCommand.class,
      ConvertCommand.class,
      AutoComplete.GenerateCompletion.class
    },
    mixinStandardHelpOptions = true,
    versionProvider = Penstock.Version.class,
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Success",
      "1:Failure",
      "2:Invalid command line",
      "3:Finished, but rows were rejected or a check found a problem"
    })
public final class Penstock {
  private static final List<Class<? extends Exception>> FIXABLE =
      List.of(
          StackException.class,
          SQLException.class,
          FatalException.class,
          OutageException.class,
          KafkaException.class);

  private Penstock() {}

  public static void main(String[] arguments) {
    runAndExit(new Penstock(), arguments);
  }

  /** Runs a picocli command. A failure that the user can fix is printed without a stack trace. */
  public static void runAndExit(Object command, String[] arguments) {
    System.exit(commandLine(command).execute(arguments));
  }

  /** The command line of {@code penstock} itself, to run inside another program. */
  public static CommandLine commandLine() {
    return commandLine(new Penstock());
  }

  private static CommandLine commandLine(Object command) {
    return new CommandLine(command)
        .registerConverter(Instant.class, Times::parse)
        .setExecutionExceptionHandler(Penstock::report);
  }

  private static int report(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (AtExit.hasBegun()) {
      return ExitCode.SOFTWARE;
    }
    if (FIXABLE.stream().anyMatch(kind -> kind.isInstance(failure))) {
      String message = command.getCommandName() + " failed: " + Secrets.hide(explain(failure));
      message.lines().map(Report::printable).forEach(command.getErr()::println);
      return ExitCode.SOFTWARE;
    }
    throw failure;
  }

  /** Kafka's clients put the reason, such as a key store that cannot be read, in the causes. */
  private static String explain(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof KafkaException && cause != null
        ? failure.getMessage() + ": " + explain(cause)
        : Reason.from(failure).withValues();
  }

  /** Answers {@code --version}. */
  public static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"penstock " + Checkout.version()};
    }
  }
}
