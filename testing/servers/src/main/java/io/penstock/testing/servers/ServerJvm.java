package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.KafkaJvm;
import io.penstock.cli.demo.cluster.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a test server in a JVM of its own, since its libraries would clash with ours. */
final class ServerJvm {
  private ServerJvm() {}

  /** The source file is in the module's folder, and the module's build has left its class path. */
  static ChildProcess start(String module, String source, TempFolder folder, String... arguments) {
    return start(module, source, folder, List.of(), arguments);
  }

  static ChildProcess start(
      String module, String source, TempFolder folder, List<String> jvmFlags, String... arguments) {
    Path home = Checkout.resolve("testing/" + module);
    List<String> flags = new ArrayList<>(KafkaJvm.QUICK_START);
    flags.add("-Xmx1g");
    flags.addAll(jvmFlags);
    List<String> program = new ArrayList<>(List.of(home.resolve(source).toString()));
    program.addAll(List.of(arguments));
    var installation = new KafkaJvm.Installation(KafkaJvm.java(), home.resolve("target/classpath"));
    return KafkaJvm.start(installation, module, folder, flags, program.toArray(String[]::new));
  }
}
