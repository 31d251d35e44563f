package io.penstock.testing.deploy;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs commands as a user would type them, in a folder and with some variables set. */
public record Shell(Path folder, Map<String, String> variables) {
  /** Returns the output, or throws with it if a command fails. */
  public String run(String script) {
    try (TempFolder logs = TempFolder.create("shell");
        ChildProcess process = start(script, logs.resolve("log"))) {
      process.awaitSuccess();
      return process.log();
    }
  }

  /** Closing the result ends the shell, so begin a command that lasts with {@code exec}. */
  public ChildProcess start(String script, Path log) {
    List<String> command = new ArrayList<>(List.of("env"));
    variables.forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(List.of("sh", "-ec", "cd \"$0\"\n" + script, folder.toString()));
    return ChildProcess.start(script, command, log, "TERM");
  }
}
