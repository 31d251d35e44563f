package io.penstock.cli.demo.cluster;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real Connect worker in a child JVM. It keeps its address and its log across restarts. */
public final class ConnectWorker implements AutoCloseable {
  private static final String MAIN = "org.apache.kafka.connect.cli.ConnectDistributed";

  private final TempFolder folder = TempFolder.create("connect");
  private final ConnectRest rest = new ConnectRest(Loopback.HOST + ":" + Loopback.freePort());
  private final KafkaJvm.Installation installation;
  private final List<String> jvmFlags;
  private final String settingsFile;
  private volatile ChildProcess process;

  ConnectWorker(
      Map<String, String> clusterSettings,
      KafkaJvm.Installation installation,
      List<String> jvmFlags) {
    Map<String, String> settings = new HashMap<>(clusterSettings);
    settings.put("listeners", rest.url());
    this.installation = installation;
    this.jvmFlags = jvmFlags;
    this.settingsFile = KafkaJvm.writeSettings(folder, settings);
    this.process = launch();
  }

  public ConnectRest rest() {
    return rest;
  }

  /** SIGKILL. */
  public void kill() {
    process.close();
  }

  /** SIGTERM, on which the worker stops its tasks and leaves the group. */
  public void shutDown() {
    process.signal("TERM");
    process.awaitExit();
  }

  /** Kills the worker if it still runs, starts it again and waits until it has rejoined. */
  public void restart() {
    kill();
    process = launch();
  }

  /** Suspends the worker with its connections open, as a long pause would. */
  public void freeze() {
    process.signal("STOP");
  }

  public void thaw() {
    process.signal("CONT");
  }

  /** Throws, with the end of the log, if the worker has ended. */
  public void checkAlive() {
    process.checkAlive();
  }

  public long pid() {
    return process.pid();
  }

  /** Since the last start. */
  public Duration cpuTime() {
    return process.cpuTime();
  }

  public String log() {
    return process.log();
  }

  public Path logFile() {
    return KafkaJvm.logFile(folder);
  }

  @Override
  public void close() {
    kill();
    folder.close();
  }

  private ChildProcess launch() {
    ChildProcess started =
        KafkaJvm.start(installation, "The Connect worker", folder, jvmFlags, MAIN, settingsFile);
    started.awaitReady(rest::isHealthy);
    return started;
  }
}
