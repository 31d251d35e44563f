package io.penstock.cli;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to reach Kafka. */
public final class KafkaOptions {
  public static final String SERVERS = "bootstrap.servers";

  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "The Kafka brokers to connect to.")
  private @Nullable String servers;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "A properties file of Kafka client settings, such as those for security.")
  private @Nullable Path config;

  /** The file's client settings, overridden by the command line. */
  public Map<String, String> settings() {
    Map<String, String> settings = StoreOptions.readProperties(config);
    StoreOptions.putGiven(settings, SERVERS, servers);
    return settings;
  }
}
