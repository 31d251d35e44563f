package io.penstock.cli.load;

import io.penstock.cli.KafkaOptions;
import io.penstock.loader.input.PartitionInput;
import io.penstock.loader.input.RecordLayout;
import io.penstock.loader.input.Shard;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.loader.run.LoadPlan;
import io.penstock.loader.run.Secured;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.Secrets;
import io.penstock.storage.source.Access;
import io.penstock.storage.source.SourceFile;
import io.penstock.storage.source.Sources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that name the sources, and say how they are reached. */
final class SourceOptions {
  private static final String PASSWORD_VARIABLE = "PENSTOCK_SOURCE_PASSWORD";
  private static final Pattern TOPIC_URL = Pattern.compile("kafka://([^/]*)/([\\w.-]+)");

  @Parameters(
      paramLabel = "SOURCE",
      description =
          "What to load: files, folders, glob patterns, named pipes, - for standard input, or http(s), s3, hdfs, sftp and ftp(s) URLs. To load a topic, give one kafka://HOST:PORT/TOPIC.")
  private List<String> arguments = new ArrayList<>();

  @ArgGroup(validate = false, heading = "%nLoading from another database:%n")
  private TableOptions table = new TableOptions();

  @Mixin private final KafkaOptions brokers = new KafkaOptions();

  @Option(
      names = "--identity",
      paramLabel = "FILE",
      description = "The private key file for logging in to SFTP servers.")
  private @Nullable Path identity;

  @Option(
      names = "--known-hosts",
      paramLabel = "FILE",
      description = "The file of trusted SFTP host keys. Default: ~/.ssh/known_hosts.")
  private Path knownHosts = Path.of(System.getProperty("user.home"), ".ssh", "known_hosts");

  @Option(
      names = "--read-timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for data from a remote source. Default: ${DEFAULT-VALUE}.")
  private int timeoutSeconds = 60;

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description =
          "The maximum number of connections that read from remote sources at once. Default: ${DEFAULT-VALUE}.")
  private int maxConnections = 4;

  @Option(names = "--secured", description = "Refuse any network connection that is not encrypted.")
  private boolean secured;

  void check() {
    Usage.require(
        arguments.isEmpty() == isTable(),
        isTable()
            ? "Give sources or --from-url, not both"
            : "Give a SOURCE, such as a file, or - for standard input");
    table.check();
    Usage.require(
        !isTopic() || (arguments.size() == 1 && TOPIC_URL.matcher(arguments.get(0)).matches()),
        "Give a topic as the only source, as kafka://HOST:PORT/TOPIC");
    Usage.require(
        timeoutSeconds >= 1 && timeoutSeconds <= 86_400,
        "--read-timeout must be from 1 to 86400 seconds");
    Usage.require(maxConnections >= 1, "--max-connections must be at least 1");
  }

  boolean isTable() {
    return table.isGiven();
  }

  boolean isTopic() {
    return arguments.stream().anyMatch(argument -> argument.startsWith("kafka://"));
  }

  int maxConnections() {
    return maxConnections;
  }

  Access access(Settings settings) {
    return new Access(
        settings,
        Duration.ofSeconds(timeoutSeconds),
        maxConnections,
        secured,
        System.getenv(PASSWORD_VARIABLE),
        identity,
        knownHosts);
  }

  List<SourceFile> files(Sources sources) {
    return sources.resolve(arguments);
  }

  /** The arguments, so that a pattern is the same load whatever it matches. */
  String key() {
    return arguments.stream()
        .map(
            argument ->
                argument.contains("://")
                    ? Secrets.hide(argument).split("\\?", 2)[0]
                    : Path.of(argument).toAbsolutePath().normalize().toString())
        .sorted()
        .toList()
        .toString();
  }

  LoadPlan.Origin topic(Access access, RecordLayout form, Shard share, boolean changesRows) {
    Matcher url = TOPIC_URL.matcher(arguments.get(0));
    Map<String, String> client = brokers.settings();
    if (url.matches() && !url.group(1).isEmpty()) {
      client.put(KafkaOptions.SERVERS, url.group(1));
    }
    Usage.require(
        client.containsKey(KafkaOptions.SERVERS), "Name a broker, as in kafka://HOST:PORT/TOPIC");
    new Secured(access).checkKafka(client);
    client.putIfAbsent("allow.auto.create.topics", "false");
    return new LoadPlan.Origin(
        key(),
        memos ->
            PartitionInput.allOf(
                url.group(2),
                new KafkaClients(client),
                form,
                share,
                access.timeout(),
                changesRows));
  }

  LoadPlan.Origin table(Access access, Map<String, String> target) {
    return table.origin(access, target);
  }
}
