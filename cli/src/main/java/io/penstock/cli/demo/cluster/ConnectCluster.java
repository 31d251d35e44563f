package io.penstock.cli.demo.cluster;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Distributed Connect workers that share a group and its internal topics. Options apply to the
 * workers that are started after them.
 */
public final class ConnectCluster implements AutoCloseable {
  public static final String BYTES_CONVERTER =
      "org.apache.kafka.connect.converters.ByteArrayConverter";

  private final Map<String, String> settings = new HashMap<>();
  private final List<ConnectWorker> workers = new ArrayList<>();
  private KafkaJvm.Installation installation = KafkaJvm.Installation.usual();
  private String heap = "512m";
  private List<String> jvmFlags = KafkaJvm.QUICK_START;

  /** For Penstock, {@link Checkout#install} gives the plugin path. */
  public ConnectCluster(String bootstrapServers, Path pluginPath) {
    String group = "workers-" + UUID.randomUUID();
    settings.put("bootstrap.servers", bootstrapServers);
    settings.put("group.id", group);
    for (String topic : List.of("config", "offset", "status")) {
      settings.put(topic + ".storage.topic", group + "-" + topic);
      settings.put(topic + ".storage.replication.factor", "1");
    }
    settings.put("offset.storage.partitions", "1");
    settings.put("status.storage.partitions", "1");
    settings.put("plugin.path", pluginPath.toString());
    settings.put("plugin.discovery", "service_load");
    settings.put("key.converter", BYTES_CONVERTER);
    settings.put("value.converter", BYTES_CONVERTER);
    settings.put("offset.flush.interval.ms", "500");
    // The work of a dead worker moves on within seconds instead of minutes.
    settings.put("scheduled.rebalance.max.delay.ms", "0");
    for (String client : List.of("", "consumer.")) {
      settings.put(client + "session.timeout.ms", "6000");
      settings.put(client + "heartbeat.interval.ms", "500");
    }
  }

  /** Sets a worker property. */
  public ConnectCluster set(String key, String value) {
    settings.put(key, value);
    return this;
  }

  /** Leaves a worker property at Kafka's default. */
  public ConnectCluster unset(String key) {
    settings.remove(key);
    return this;
  }

  /** A size as {@code -Xmx} takes it. */
  public ConnectCluster heap(String size) {
    heap = size;
    return this;
  }

  /** Replaces {@link KafkaJvm#QUICK_START}. */
  public ConnectCluster jvmFlags(List<String> flags) {
    jvmFlags = List.copyOf(flags);
    return this;
  }

  public ConnectCluster addJvmFlag(String flag) {
    return jvmFlags(Stream.concat(jvmFlags.stream(), Stream.of(flag)).toList());
  }

  /** The workers log as much as Connect does by default. */
  public ConnectCluster logInFull() {
    return addJvmFlag(KafkaJvm.LOG + "defaultLogLevel=info");
  }

  /** Runs the workers on another Java, or from another release of Kafka. */
  public ConnectCluster on(KafkaJvm.Installation other) {
    installation = other;
    return this;
  }

  /** Returns once the worker has joined the cluster. */
  public ConnectWorker startWorker() {
    List<String> flags = new ArrayList<>(List.of("-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError"));
    flags.addAll(jvmFlags);
    ConnectWorker worker = new ConnectWorker(settings, installation, flags);
    workers.add(worker);
    return worker;
  }

  @Override
  public void close() {
    workers.forEach(ConnectWorker::close);
  }
}
