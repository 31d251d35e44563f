package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of the harness: a steady load, a seeded series of faults, and then a check of every row
 * and every dead letter. The seed fixes the records, the faults and their lengths, but not the
 * moment in a task's work at which each strikes.
 *
 * @param rows the fewest that each connector is given
 */
record FaultRun(List<Party> parties, List<Fault> faults, int rows, long seed, Path plugins) {
  private static final Logger LOG = LoggerFactory.getLogger(FaultRun.class);

  /** Returns the rows that were lost, repeated or altered. A failed or hung task is thrown. */
  List<String> violations() {
    return violationsAfter(subject -> {});
  }

  /** The same, if each connector's results are first tampered with. */
  List<String> violationsAfter(Consumer<Subject> tampering) {
    List<Subject> subjects = new ArrayList<>();
    try (Rig rig = new Rig(new Events(seed, negativeOneIn()), storeTimeout())) {
      for (Party party : parties) {
        Subject subject = party.start(rig);
        subjects.addAll(subject.upstream());
        subjects.add(subject);
      }
      try (Workers workers = new Workers(rig, plugins, subjects)) {
        try {
          loadThroughFaults(rig, workers, subjects);
        } finally {
          workers.stop(name());
        }
      }
      subjects.forEach(tampering);
      return subjects.stream().flatMap(subject -> audit(subject).stream()).toList();
    } finally {
      subjects.forEach(Subject::close);
    }
  }

  /**
   * In a long run, rows that a store refuses are rare enough for tasks to gain confidence between
   * them. Finding one takes ClickHouse dozens of inserts.
   */
  private int negativeOneIn() {
    return parties.contains(Party.CLICKHOUSE)
        ? Math.max(100_000, rows / 10)
        : Math.max(3000, rows / 200);
  }

  /**
   * Short, since faults of the link must outlast it. But a task that is frozen for longer gives its
   * connection up on waking, so a run of nothing but freezes leaves the zombie to the fencing
   * alone.
   */
  private Duration storeTimeout() {
    return Duration.ofSeconds(faults.stream().allMatch(Fault.FREEZE_WORKER::equals) ? 60 : 4);
  }

  private void loadThroughFaults(Rig rig, Workers workers, List<Subject> subjects) {
    Saboteur saboteur = new Saboteur(rig, workers, subjects);
    Random seeds = new Random(seed);
    Map<Fault, Integer> inflicted = new EnumMap<>(Fault.class);
    workers.deploy(Workers.Protocol.EAGER);
    try (Flow flow =
        new Flow(
            count -> {
              rig.topic.append(count);
              subjects.forEach(subject -> subject.write(count));
            })) {
      saboteur.awaitRecovery();
      for (int i = 0; i < faults.size(); i++) {
        Fault fault = faults.get(i);
        Random random = new Random(seeds.nextLong());
        flow.raiseQuota((long) rows * (i + 1) / faults.size());
        Wait.sleep(Duration.ofMillis(random.nextInt(300)));
        LOG.info("{}: fault {} of {}, {}", name(), i + 1, faults.size(), fault);
        saboteur.inflict(fault, random, flow);
        inflicted.merge(fault, 1, Integer::sum);
        // Some faults strike during the recovery from the one before.
        if (random.nextInt(4) > 0) {
          saboteur.awaitRecovery();
        }
      }
      flow.finish();
    }
    LOG.info("{}: {} events produced, through {}", name(), rig.topic.flush(), inflicted);
    saboteur.awaitRecovery();
    workers.checkNothingFailed();
    LOG.info("{}: restarts for faults of Kafka itself: {}", name(), workers.restarts());
  }

  private List<String> audit(Subject subject) {
    Subject.Audit audit = subject.audit();
    LOG.info("{}: {} has {}", name(), subject.name(), audit);
    if (audit.violations().isEmpty()) {
      assertThat(audit.rows() + audit.deadLetters())
          .as("records of " + subject.name())
          .isGreaterThanOrEqualTo(rows);
    }
    return audit.violations().stream().map(text -> subject.name() + ": " + text).toList();
  }

  private String name() {
    return parties.stream().map(Party::word).collect(Collectors.joining("-", "", "-seed" + seed));
  }
}
