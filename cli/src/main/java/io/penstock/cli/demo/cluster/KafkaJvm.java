package io.penstock.cli.demo.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Starts Kafka's programs in JVMs of their own, with nothing but Kafka on the class path. */
public final class KafkaJvm {
  /** Starts sooner and takes less CPU in a short run, at the cost of top speed. */
  public static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  static final String LOG = "-Dorg.slf4j.simpleLogger.";

  /** Which Java runs which Kafka. */
  public record Installation(Path java, Path classPathFile) {
    public static Installation usual() {
      return new Installation(KafkaJvm.java(), Checkout.kafkaClassPathFile());
    }
  }

  private KafkaJvm() {}

  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  static ChildProcess start(
      String name, TempFolder folder, List<String> flags, String... mainAndArguments) {
    return start(Installation.usual(), name, folder, flags, mainAndArguments);
  }

  /** Its log and temporary files go into the folder. */
  public static ChildProcess start(
      Installation installation,
      String name,
      TempFolder folder,
      List<String> flags,
      String... mainAndArguments) {
    List<String> command = new ArrayList<>(List.of(installation.java().toString()));
    // A killed JVM would leave its native libraries and counters in the system's temporary folder.
    command.addAll(List.of("-Djava.io.tmpdir=" + folder.path(), "-XX:+PerfDisableSharedMem"));
    command.addAll(List.of(LOG + "defaultLogLevel=warn", LOG + "log.io.penstock=info"));
    command.addAll(List.of(LOG + "showDateTime=true", LOG + "dateTimeFormat=HH:mm:ss.SSS"));
    command.addAll(flags);
    command.addAll(List.of("-cp", Checkout.read(installation.classPathFile())));
    command.addAll(List.of(mainAndArguments));
    return ChildProcess.start(name, command, logFile(folder), "KILL");
  }

  static Path logFile(TempFolder folder) {
    return folder.resolve("output.log");
  }

  /** Returns the file's path. */
  static String writeSettings(TempFolder folder, Map<String, String> settings) {
    Path file = folder.resolve("settings.properties");
    Properties properties = new Properties();
    properties.putAll(settings);
    try (var out = Files.newOutputStream(file)) {
      properties.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.toString();
  }
}
