package io.penstock.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code bin/bench}. */
public final class Options {
  @Option(
      names = "--cases",
      paramLabel = "CASE",
      split = ",",
      defaultValue = "avro,structs,json,debezium,nothing,copy",
      description = "The cases to run, where * stands for any text. Default: ${DEFAULT-VALUE}.")
  List<String> cases = new ArrayList<>();

  @Option(names = "--list", description = "Describe all cases, and run none.")
  boolean listsCases;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "The rows in each load. Default: ${DEFAULT-VALUE}.")
  public int rows = 3_000_000;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Measured loads per case. Default: ${DEFAULT-VALUE}.")
  int rounds = 3;

  @Option(
      names = "--warm-ups",
      paramLabel = "N",
      description = "Loads before those, which do not count. Default: ${DEFAULT-VALUE}.")
  int warmUps = 1;

  @Option(
      names = "--poll-records",
      paramLabel = "N",
      description =
          "The most records in one poll, for every sink. Connect's own default is 500. Default:"
              + " ${DEFAULT-VALUE}.")
  int pollRecords = 10_000;

  @Option(
      names = "--peer",
      paramLabel = "NAME=FOLDER",
      description =
          "Also measure the sink in this plugin folder. Unless it is Debezium's, it gets the"
              + " settings of Confluent's JDBC sink. Confluent's JDBC source in it runs as NAME-source.")
  public Map<String, Path> peers = new LinkedHashMap<>();

  @Option(
      names = "--clickhouse-peer",
      paramLabel = "FOLDER",
      description = "The plugin folder of ClickHouse's own sink, which runs as ch-peer.")
  public @Nullable Path clickHousePeer;

  @Option(
      names = "--inputs",
      paramLabel = "FOLDER",
      description = "Keep the files that the load command reads here, for later runs.")
  @Nullable Path inputs;

  @Option(
      names = "--peer-set",
      paramLabel = "NAME.KEY=VALUE",
      description = "A connector setting for one peer.")
  Map<String, String> peerSettings = new LinkedHashMap<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A connector setting for Penstock.")
  public Map<String, String> penstockSettings = new LinkedHashMap<>();

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description = "A flag for every worker's JVM, as in --jvm=-XX:+UseParallelGC.")
  public List<String> workerFlags = new ArrayList<>();

  /** How often a case does its job, unless it is one of endurance. */
  public int loads() {
    return warmUps + rounds;
  }

  public Map<String, String> settingsOfPeer(String name) {
    Map<String, String> settings = new LinkedHashMap<>();
    peerSettings.forEach(
        (key, value) -> {
          if (key.startsWith(name + ".")) {
            settings.put(key.substring(name.length() + 1), value);
          }
        });
    return settings;
  }
}
