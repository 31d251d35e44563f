package io.penstock.cli.operate;

import io.penstock.operations.Progress;
import io.penstock.operations.Report;
import io.penstock.operations.letters.Discard;
import io.penstock.operations.letters.Listing;
import io.penstock.operations.letters.Replay;
import io.penstock.operations.sink.Sink;
import java.util.HashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code penstock dead-letters}. */
@Command(
    name = "dead-letters",
    description = "Lists, replays or discards the records that a sink has rejected.",
    subcommands = {
      DeadLettersCommand.ListCommand.class,
      DeadLettersCommand.ReplayCommand.class,
      DeadLettersCommand.DiscardCommand.class
    })
public final class DeadLettersCommand {
  @Command(
      name = "list",
      description =
          "Lists the dead letters that have not been replayed, grouped by column and reason.")
  static final class ListCommand extends SinkCommand {
    @Override
    Report run(Sink sink, Progress progress) {
      return Listing.run(sink);
    }
  }

  @Command(
      name = "replay",
      description = "Loads each dead letter once, unless its row has changed since.")
  static final class ReplayCommand extends SinkCommand {
    @Override
    Report run(Sink sink, Progress progress) {
      return Replay.run(sink, progress);
    }
  }

  @Command(
      name = "discard",
      description = "Takes dead letters off the list for good, without loading them.")
  static final class DiscardCommand extends SinkCommand {
    @Parameters(
        paramLabel = "RECORD",
        description = "A record as list and replay name it, such as orders-2@8812.")
    private Set<String> records = new HashSet<>();

    @Option(names = "--all", description = "Discard every dead letter that is listed.")
    private boolean all;

    @Override
    public Integer call() throws InterruptedException {
      if (all != records.isEmpty()) {
        throw new ParameterException(spec.commandLine(), "Give either records or --all");
      }
      return super.call();
    }

    @Override
    Report run(Sink sink, Progress progress) {
      Discard discard = new Discard(sink);
      return all ? discard.all() : discard.named(records);
    }
  }
}
