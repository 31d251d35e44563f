package io.penstock.cli.demo.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;

/** A real single-node KRaft cluster on loopback, in a child JVM and a temporary folder. */
public final class KafkaBroker implements AutoCloseable {
  /** What lets one broker stand alone, and lets groups form and notice deaths quickly. */
  public static final Map<String, String> SINGLE_NODE_SETTINGS =
      Map.of(
          "offsets.topic.replication.factor", "1",
          "offsets.topic.num.partitions", "1",
          "transaction.state.log.replication.factor", "1",
          "transaction.state.log.min.isr", "1",
          "transaction.state.log.num.partitions", "1",
          "group.min.session.timeout.ms", "1000",
          // Just long enough for a connector's tasks to join in one round.
          "group.initial.rebalance.delay.ms", "300");

  private final TempFolder folder = TempFolder.create("kafka");
  private final int port = Loopback.freePort();
  private volatile ChildProcess process;

  /** Returns once the broker listens. */
  public KafkaBroker(List<String> jvmFlags) {
    this(jvmFlags, Map.of());
  }

  public KafkaBroker(List<String> jvmFlags, Map<String, String> moreSettings) {
    String settings = KafkaJvm.writeSettings(folder, settings(moreSettings));
    String[] format = {
      "kafka.tools.StorageTool", "format", "--cluster-id=" + Uuid.randomUuid(), "-c", settings
    };
    KafkaJvm.start("Kafka's storage tool", folder, KafkaJvm.QUICK_START, format).awaitSuccess();
    List<String> flags = new ArrayList<>(List.of("-Xmx768m"));
    flags.addAll(jvmFlags);
    process = KafkaJvm.start("The Kafka broker", folder, flags, "kafka.Kafka", settings);
    process.awaitReady(() -> Loopback.listens(port));
  }

  public String bootstrapServers() {
    return Loopback.HOST + ":" + port;
  }

  /** SIGKILL. Returns once the broker listens again, at its address and with its data. */
  public void restart() {
    process.close();
    process = process.startAgain();
    process.awaitReady(() -> Loopback.listens(port));
  }

  public Duration cpuTime() {
    return process.cpuTime();
  }

  @Override
  public void close() {
    process.close();
    folder.close();
  }

  private Map<String, String> settings(Map<String, String> more) {
    String controller = Loopback.HOST + ":" + Loopback.freePort();
    Map<String, String> settings = new HashMap<>(SINGLE_NODE_SETTINGS);
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", "1");
    settings.put("listeners", "PLAINTEXT://" + bootstrapServers() + ",CONTROLLER://" + controller);
    settings.put("controller.listener.names", "CONTROLLER");
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("log.dirs", folder.resolve("data").toString());
    settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(4 << 20));
    settings.putAll(more);
    return settings;
  }
}
