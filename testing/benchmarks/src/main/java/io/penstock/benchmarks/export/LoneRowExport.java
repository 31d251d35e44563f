package io.penstock.benchmarks.export;

import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.loader.kafka.KafkaClients;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/**
 * Follows a table: times single rows on their way to the topic, and then the CPU when none come.
 */
public final class LoneRowExport implements Scenario {
  private static final int ROWS = 5;
  private static final int POLL_MILLIS = 1000;
  private static final Duration SETTLING = Duration.ofSeconds(3);
  private static final Duration IDLE = Duration.ofSeconds(10);
  private static final AtomicInteger COUNT = new AtomicInteger();

  private final Options options;
  private final Supplier<Stage> stage;
  private final boolean fromLog;

  private LoneRowExport(Options options, Supplier<Stage> stage, boolean fromLog) {
    this.options = options;
    this.stage = stage;
    this.fromLog = fromLog;
  }

  public static Scenario byCursor(Options options, Supplier<Stage> stage) {
    return new LoneRowExport(options, stage, false);
  }

  public static Scenario fromLog(Options options, Supplier<Stage> stage) {
    return new LoneRowExport(options, stage, true);
  }

  @Override
  public String title() {
    return fromLog
        ? "Single changes from PostgreSQL's log"
        : "Single rows from PostgreSQL, by a cursor that is polled every " + POLL_MILLIS + " ms";
  }

  @Override
  public Optional<String> ownConditions() {
    return Optional.of(
        "Each row is inserted just after the one before has arrived, which is the worst moment.");
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    cases.add(
        new Case(
            fromLog ? "log-lone" : "export-lone",
            Role.ENDURANCE,
            () -> new Following("bin/penstock export --follow", this::command)));
    cases.add(connectorCase(fromLog ? "log-source" : "source", SourceContender.penstock(options)));
    if (!fromLog) {
      SourceContender.peers(options).forEach(peer -> cases.add(connectorCase(peer.name(), peer)));
    }
    return cases;
  }

  private Case connectorCase(String name, SourceContender contender) {
    return new Case(
        name + "-lone",
        Role.ENDURANCE,
        () -> new Following("a connector", settings -> connector(contender, settings)));
  }

  private Follower command(Map<String, String> settings) {
    ChildProcess export =
        ExportCommandTrial.start(
            stage.get(), options, UUID.randomUUID().toString(), settings, "--follow");
    return new Follower(export::cpuTime, export::close);
  }

  private Follower connector(SourceContender contender, Map<String, String> job) {
    ConnectWorker worker = contender.startWorker(stage.get());
    Map<String, String> settings = contender.settings(job);
    settings.putAll(
        contender.isPenstock()
            ? Map.of("value.format", "json")
            : Map.of("producer.override.linger.ms", "0"));
    worker.rest().deploy("lone", settings);
    return new Follower(worker::cpuTime, worker::close);
  }

  private record Follower(Supplier<Duration> cpuTime, Runnable stop) implements AutoCloseable {
    @Override
    public void close() {
      stop.run();
    }
  }

  private final class Following implements Trial {
    private final String contender;
    private final Function<Map<String, String>, Follower> start;
    private final PostgresDatabase database =
        (fromLog ? PostgresServer.start(LoggedTable.SETTINGS) : PostgresServer.shared())
            .newDatabase();
    private final ExportInput input =
        new ExportInput(
            database.settings(),
            List.of((fromLog ? "public." : "") + "lone_" + COUNT.incrementAndGet()),
            ROWS,
            Map.of());

    Following(String contender, Function<Map<String, String>, Follower> start) {
      this.contender = contender;
      this.start = start;
    }

    @Override
    public String contender() {
      return contender;
    }

    @Override
    public Measurement run() {
      String topic = input.topics().get(0);
      database.execute("CREATE TABLE " + input.tables().get(0) + " (id bigserial PRIMARY KEY)");
      stage.get().kafka().createTopic(topic, 1);
      Map<String, String> cursor =
          Map.of(
              "mode",
              "incrementing",
              "incrementing.column.name",
              "id",
              "poll.interval.ms",
              "" + POLL_MILLIS);
      try (Follower follower = start.apply(input.settings(fromLog ? LogExports.MODE : cursor));
          Connection writer = database.connect();
          Statement statement = writer.createStatement();
          var reader =
              new KafkaClients(Map.of("bootstrap.servers", stage.get().kafka().bootstrapServers()))
                  .consumer()) {
        reader.assign(List.of(new TopicPartition(topic, 0)));
        long longest = 0;
        // The first row waits for the start.
        for (int row = 0; row <= ROWS; row++) {
          statement.execute("INSERT INTO " + input.tables().get(0) + " DEFAULT VALUES");
          long insertedAt = System.nanoTime();
          Wait.until("the row is exported", Duration.ZERO, () -> reader.poll(IDLE).count() == 1);
          longest = row == 0 ? 0 : Math.max(longest, System.nanoTime() - insertedAt);
        }
        String remark =
            "a row takes %d ms at most; idle, it uses %.1f%% of a core"
                .formatted(longest / 1_000_000, 100 * idleShare(follower));
        return new Measurement(1e9 / longest, Map.of(), List.of(remark));
      } catch (SQLException e) {
        throw new StackException("Could not insert a row", e);
      }
    }

    @Override
    public void close() {}

    private static double idleShare(Follower follower) {
      Wait.sleep(SETTLING);
      Duration before = follower.cpuTime().get();
      Wait.sleep(IDLE);
      return (double) follower.cpuTime().get().minus(before).toNanos() / IDLE.toNanos();
    }
  }
}
