package io.penstock.cli.export;

import static io.penstock.cli.StoreOptions.putGiven;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.cli.KafkaOptions;
import io.penstock.cli.StoreOptions;
import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.ExportedTable;
import io.penstock.exporter.Mode;
import io.penstock.exporter.Ordering;
import io.penstock.exporter.log.LogSettings;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.operations.export.JobOptions;
import io.penstock.operations.export.JobRun;
import io.penstock.operations.export.LogRun;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.TableGroups;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.store.StoreSettings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of {@code penstock export}. */
@Command(
    name = "export",
    sortOptions = false,
    abbreviateSynopsis = true,
    description =
        "Exports tables or a query to Kafka, exactly once. After a failure, run the same command again to resume.")
public final class ExportCommand implements Callable<Integer> {
  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Mixin private final StoreOptions store = new StoreOptions();
  @Mixin private final RowOptions rows = new RowOptions();

  @Option(
      names = "--cursor",
      paramLabel = "COLUMN",
      split = ",",
      description =
          "Export only rows that are new since the job's last run, according to this column. Give a column of numbers or UUIDv7, a timestamp column, or both as TIMESTAMP,INTEGER.")
  private List<String> cursor = new ArrayList<>();

  @Option(
      names = "--log",
      description =
          "Export the tables, and then every change since the job's last run, from the database's log. PostgreSQL only.")
  private boolean log;

  @Option(
      names = "--slot",
      paramLabel = "NAME",
      description =
          "With --log, the replication slot to create and read. Default: derived from the job's name.")
  private @Nullable String slot;

  @Option(names = "--follow", description = "With --cursor or --log, keep exporting until stopped.")
  private boolean follow;

  @Option(
      names = "--consistent",
      description = "Read all tables as they were at one moment. PostgreSQL only.")
  private boolean consistent;

  @Mixin private final KafkaOptions brokers = new KafkaOptions();

  @Option(
      names = "--compression",
      paramLabel = "CODEC",
      description = "How to compress the records: lz4 (the default), snappy, zstd, gzip or none.")
  private @Nullable String compression;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description =
          "The number of partitions, if the topic has to be created. Default: the brokers' default.")
  private @Nullable Integer partitions;

  @Option(
      names = "--max-rows-per-second",
      paramLabel = "N",
      description = "Export at most N rows a second. Default: no limit.")
  private @Nullable Integer rowsPerSecond;

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description =
          "The name under which the job's progress is saved. Default: derived from the URL, user, tables, query, filter, topics and mode. With --log, the tables do not count.")
  private @Nullable String jobName;

  @Option(
      names = "--state-topic",
      paramLabel = "TOPIC",
      description = "The compacted topic in which progress is saved. Default: ${DEFAULT-VALUE}.")
  private String stateTopic = JobOptions.USUAL_STATE_TOPIC;

  @Option(
      names = "--restart",
      description = "Forget the job's saved progress, and export everything again.")
  private boolean restart;

  @Override
  public Integer call() throws InterruptedException {
    Map<String, String> kafka = kafkaSettings();
    Map<String, String> settings = store.settings();
    rows.addTo(settings);
    settings.putIfAbsent(ExportSettings.VALUE_FORMAT, "json");
    settings.putIfAbsent(ExportSettings.RETRIES, follow ? "-1" : "8");
    require(settings.containsKey(StoreSettings.URL), "Give --url");
    require(cursor.size() <= 2, "--cursor takes one column, or a timestamp and an integer");
    require(!log || cursor.isEmpty(), "--log cannot be used with --cursor");
    putGiven(settings, ExportSettings.MODE, log ? Mode.LOG.word() : null);
    putGiven(settings, LogSettings.SLOT, slot);
    if (!cursor.isEmpty()) {
      addCursor(settings);
    }
    ExportJob job = job(settings);
    checkOptions(job);
    JobOptions options =
        new JobOptions(
            jobName != null ? jobName : defaultName(job, settings),
            stateTopic,
            partitions,
            Objects.requireNonNullElse(rowsPerSecond, 0),
            follow,
            consistent,
            restart);
    KafkaClients clients = new KafkaClients(kafka);
    PrintWriter out = spec.commandLine().getOut();
    if (job.mode() == Mode.LOG) {
      LogRun run = new LogRun(job, clients, options, out, Ansi.AUTO.enabled());
      return AtExit.runUntilSignalled(
          run::stop,
          () -> {
            run.run(jobName != null);
            return ExitCode.OK;
          });
    }
    JobRun run = new JobRun(job, clients, options, out, Ansi.AUTO.enabled());
    return AtExit.runUntilSignalled(
        run::stop,
        () -> {
          run.run();
          return ExitCode.OK;
        });
  }

  private Map<String, String> kafkaSettings() {
    Map<String, String> kafka = brokers.settings();
    putGiven(kafka, "compression.type", compression);
    require(kafka.containsKey(KafkaOptions.SERVERS), "Give --bootstrap-server");
    require(
        compression == null || compression.matches("lz4|snappy|zstd|gzip|none"),
        "--compression takes lz4, snappy, zstd, gzip or none");
    return kafka;
  }

  private void checkOptions(ExportJob job) {
    require(
        job.modes().noneMatch(Mode.BULK::equals),
        "The command does not support mode=bulk. To export everything again, run it with"
            + " --restart");
    boolean isLog = job.mode() == Mode.LOG;
    require(!follow || isLog || job.hasCursor(), "--follow needs --cursor or --log");
    require(slot == null || isLog, "--slot needs --log");
    require(
        !consistent || !isLog, "--log always reads its tables at one moment. Remove --consistent");
    require(!consistent || !job.hasCursor(), "--consistent cannot be used with --cursor");
    require(!consistent || job.maxConnections() > 1, "--consistent needs two connections or more");
    require(partitions == null || partitions > 0, "--partitions must be at least 1");
    require(rowsPerSecond == null || rowsPerSecond > 0, "--max-rows-per-second must be at least 1");
    require(jobName == null || !jobName.isBlank(), "--job must not be empty");
    require(
        job.feeds().stream().noneMatch(feed -> feed.topic().equals(stateTopic)),
        "Rows cannot be exported to the state topic. Choose another --topic");
  }

  /** A lone column's type decides the mode. */
  private void addCursor(Map<String, String> settings) {
    Mode mode = Mode.TIMESTAMP_INCREMENTING;
    if (cursor.size() == 1) {
      Map<String, String> plain = new HashMap<>(settings);
      plain.remove(ExportSettings.CURSOR_START);
      plain
          .keySet()
          .removeIf(
              key -> key.startsWith(TableGroups.PREFIX) && !key.matches(".*\\.(match|topic)"));
      ExportJob snapshot = job(plain);
      try (Unloader unloader = snapshot.connect()) {
        var relation = unloader.describe(firstWithCursor(snapshot, unloader).selection());
        boolean counts = Ordering.isCounter(relation.field(cursor.get(0)).type());
        mode = counts ? Mode.INCREMENTING : Mode.TIMESTAMP;
      }
    }
    settings.put(ExportSettings.MODE, mode.word());
    if (mode.hasTime()) {
      settings.put(ExportSettings.TIME_COLUMN, cursor.get(0));
    }
    if (mode != Mode.TIMESTAMP) {
      settings.put(ExportSettings.COUNTER_COLUMN, cursor.get(cursor.size() - 1));
    }
  }

  /** Tables with settings of their own may have another cursor. */
  private ExportedTable firstWithCursor(ExportJob job, Unloader unloader) {
    List<ExportedTable> feeds = job.tables(unloader);
    return feeds.stream()
        .filter(feed -> unloader.describe(feed.selection()).names().contains(cursor.get(0)))
        .findFirst()
        .orElse(feeds.get(0));
  }

  private ExportJob job(Map<String, String> settings) {
    ConfigDef definition = ExportSettings.definition();
    for (String key : settings.keySet()) {
      require(
          definition.names().contains(key) || key.startsWith(TableGroups.PREFIX),
          "An export has no setting " + key);
    }
    try {
      return new ExportJob(new Settings(definition, settings));
    } catch (ConfigException e) {
      throw usage(e.getMessage());
    } catch (FatalException e) {
      throw usage(e.withSettingNamed().getMessage());
    }
  }

  /** Runs that could read other rows, or send them elsewhere, must not share their progress. */
  private static String defaultName(ExportJob job, Map<String, String> settings) {
    String address = Secrets.hide(settings.get(StoreSettings.URL));
    if (job.mode() == Mode.LOG) {
      // Its tables can be added to.
      String identity =
          Stream.of(
                  StoreSettings.USER,
                  ExportSettings.TOPIC,
                  ExportSettings.TOPIC_PREFIX,
                  LogSettings.SLOT)
              .map(job.settings::text)
              .collect(Collectors.joining("\n", address + "\n", ""));
      return "log_" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().replace("-", "");
    }
    // What patterns match may change from one run to the next.
    String patterns =
        job.hasPatterns()
            ? Stream.of(ExportSettings.TABLES, ExportSettings.FILTER, ExportSettings.TOPIC_PREFIX)
                .map(job.settings::text)
                .toList()
                .toString()
            : "";
    String identity =
        job.feeds().stream()
            .map(
                feed ->
                    List.of(
                        feed.name(),
                        feed.selection().query(),
                        feed.selection().filter(),
                        feed.topic()))
            .map(List::toString)
            .sorted()
            .collect(
                Collectors.joining(
                    "\n",
                    address + "\n" + settings.get(StoreSettings.USER) + "\n",
                    patterns + "\n" + job.mode().word()));
    return UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString();
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw usage(otherwise);
    }
  }

  private ParameterException usage(@Nullable String message) {
    return new ParameterException(spec.commandLine(), Secrets.hide(message));
  }
}
