package io.penstock.testing.servers;

import com.sun.security.auth.module.UnixSystem;
import io.penstock.cli.demo.cluster.StackException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs servers that refuse to run as root. */
final class Unprivileged {
  private static final int NOBODY = 65534;
  private static final boolean ROOT = new UnixSystem().getUid() == 0;

  private Unprivileged() {}

  /** The start of a command line, to which more may be added. */
  static List<String> command(String... words) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(
          List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
      // That user may not be allowed into the current folder.
      command.addAll(List.of("env", "--chdir=/"));
    }
    command.addAll(List.of(words));
    return command;
  }

  static void handOver(Path path) {
    try {
      if (ROOT) {
        Files.setAttribute(path, "unix:uid", NOBODY);
      }
    } catch (IOException e) {
      throw new StackException("Could not give " + path + " to the server's user", e);
    }
  }
}
