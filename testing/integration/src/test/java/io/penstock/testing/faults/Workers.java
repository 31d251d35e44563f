package io.penstock.testing.faults;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.cli.demo.cluster.Checkout;
import io.penstock.cli.demo.cluster.ConnectCluster;
import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The Connect cluster of a run, and its connectors. */
final class Workers implements AutoCloseable {
  /** The ways in which a consumer group can share out its partitions. */
  enum Protocol {
    EAGER("RangeAssignor", "range"),
    COOPERATIVE("CooperativeStickyAssignor", "cooperative-sticky"),
    NEW("", "uniform");

    private final String assignor;

    private final String shownAssignor;

    Protocol(String assignor, String shownAssignor) {
      this.assignor = assignor;
      this.shownAssignor = shownAssignor;
    }

    /** Members of the classic protocol need an assignor in common while they change over. */
    private Map<String, String> settings() {
      String prefix = "org.apache.kafka.clients.consumer.";
      return this == NEW
          ? Map.of("consumer.override.group.protocol", "consumer")
          : Map.of(
              "consumer.override.session.timeout.ms", "" + Rig.SESSION.toMillis(),
              "consumer.override.heartbeat.interval.ms", "300",
              "consumer.override.partition.assignment.strategy",
                  prefix + assignor + (this == EAGER ? "," + prefix + COOPERATIVE.assignor : ""));
    }
  }

  /** At one check a second or fewer, this is ten sessions or more. */
  private static final int CHECKS_UNTIL_A_GHOST = 30;

  private final Rig rig;
  private final Map<String, Integer> crowdedChecks = new HashMap<>();
  private final ConnectCluster cluster;
  private final List<ConnectWorker> workers;
  private final List<Subject> subjects;
  private Protocol protocol;
  private final KafkaFaults kafkaFaults = new KafkaFaults();

  Workers(Rig rig, Path plugins, List<Subject> subjects) {
    this.rig = rig;
    this.subjects = subjects;
    cluster =
        new ConnectCluster(rig.kafka.bootstrapServers(), plugins)
            .set("exactly.once.source.support", "enabled")
            .set("session.timeout.ms", "" + Rig.SESSION.toMillis())
            // The new protocol refuses these, so each connector has its own.
            .unset("consumer.session.timeout.ms")
            .unset("consumer.heartbeat.interval.ms");
    int count = subjects.stream().anyMatch(Subject::needsOneWorker) ? 1 : 2;
    workers = Stream.generate(cluster::startWorker).limit(count).toList();
  }

  int count() {
    return workers.size();
  }

  ConnectWorker any(Random random) {
    return workers.get(random.nextInt(workers.size()));
  }

  /** Deploys the connectors, and returns whether that changed anything. */
  boolean deploy(Protocol wanted) {
    if (protocol == wanted) {
      return false;
    }
    protocol = wanted;
    subjects.forEach(this::deploy);
    return true;
  }

  /** Gives a connector its present settings. */
  void deploy(Subject subject) {
    Map<String, String> settings = new HashMap<>(subject.settings());
    settings.putAll(protocol.settings());
    insist("deploy " + subject.name(), rest -> rest.deploy(subject.name(), settings));
  }

  /** Makes a request that takes a connector's name, such as to pause or resume it. */
  void request(Subject subject, BiConsumer<ConnectRest, String> request) {
    insist("change " + subject.name(), rest -> request.accept(rest, subject.name()));
  }

  /** Waits until each task of the connector has that state, and the text in any trace. */
  void awaitTasks(Subject subject, String state, String text) {
    Wait.until(
        "the tasks of " + subject.name() + " are " + state + " " + text,
        () -> {
          int matching = 0;
          for (JsonNode task : statusOf(subject).path("tasks")) {
            if (task.path("state").asText().equals(state)
                && task.path("trace").asText().contains(text)) {
              matching++;
            } else {
              checkTask(subject, task);
            }
          }
          return matching == Rig.TASKS;
        });
  }

  void awaitProtocol(Subject sink) {
    await(
        sink.name() + " uses " + protocol,
        () -> rig.kafka.groupOf(sink.name()).partitionAssignor().equals(protocol.shownAssignor));
  }

  /** The task leaves its group and joins it again, while the other one goes on. */
  void restartTasks(int number) {
    subjects.forEach(
        subject ->
            insist(
                "restart a task",
                rest -> rest.restartTask(subject.name(), number % subject.tasks())));
  }

  /** Waits for the condition, but fails as soon as a worker, a connector or a task has. */
  void await(String what, BooleanSupplier condition) {
    AtomicInteger looks = new AtomicInteger();
    crowdedChecks.clear();
    Wait.until(
        what,
        () -> {
          if (looks.incrementAndGet() % 10 == 0) {
            checkNothingFailed();
            subjects.forEach(this::checkForGhost);
          }
          return holds(condition);
        });
  }

  /** A broker that is recovering may refuse to say. */
  static boolean holds(BooleanSupplier condition) {
    try {
      return condition.getAsBoolean();
    } catch (StackException refusal) {
      return false;
    }
  }

  void checkNothingFailed() {
    workers.forEach(ConnectWorker::checkAlive);
    for (Subject subject : subjects) {
      JsonNode status = statusOf(subject);
      if (status.path("connector").has("trace")) {
        throw new AssertionError(subject.name() + " has failed: " + status.path("connector"));
      }
      status.path("tasks").forEach(task -> checkTask(subject, task));
    }
  }

  /** The restarts that faults of Kafka itself have called for, by cause. */
  Map<String, Integer> restarts() {
    return kafkaFaults.counts();
  }

  void expect(Fault fault) {
    kafkaFaults.expect(fault);
  }

  /** Kills the workers, and keeps their logs in the build's folder. */
  void stop(String run) {
    try {
      Path folder = Files.createDirectories(Checkout.resolve("testing/target/faults"));
      for (int i = 0; i < workers.size(); i++) {
        workers.get(i).kill();
        Files.write(
            folder.resolve(run + "-worker" + i + ".log"),
            Files.readAllBytes(workers.get(i).logFile()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    cluster.close();
  }

  private JsonNode statusOf(Subject subject) {
    AtomicReference<JsonNode> answer = new AtomicReference<>();
    insist("show a status", rest -> answer.set(rest.status(subject.name())));
    return answer.get();
  }

  private void checkTask(Subject subject, JsonNode task) {
    String trace = task.path("trace").asText();
    if (trace.isEmpty()) {
      return;
    }
    kafkaFaults.forgive(subject, trace);
    insist("restart a task", rest -> rest.restartTask(subject.name(), task.path("id").asInt()));
  }

  /**
   * A broker that has restarted can keep a member that is gone, with its partitions, until it
   * restarts again.
   */
  private void checkForGhost(Subject subject) {
    String group = subject.name();
    if (!holds(() -> rig.kafka.groupOf(group).members().size() > Rig.TASKS)) {
      crowdedChecks.remove(group);
    } else if (crowdedChecks.merge(group, 1, Integer::sum) == CHECKS_UNTIL_A_GHOST) {
      kafkaFaults.forgiveGhost(subject);
      crowdedChecks.clear();
      rig.broker.restart();
    }
  }

  /** A cluster that is recovering refuses requests in many ways. */
  private void insist(String what, Consumer<ConnectRest> request) {
    AtomicReference<StackException> refusal = new AtomicReference<>();
    try {
      Wait.until(
          "the cluster agrees to " + what,
          () -> {
            try {
              request.accept(workers.get(0).rest());
              return true;
            } catch (StackException e) {
              refusal.set(e);
              return false;
            }
          });
    } catch (StackException e) {
      throw new AssertionError(e.getMessage(), refusal.get());
    }
  }
}
