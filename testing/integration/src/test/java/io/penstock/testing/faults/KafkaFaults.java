package io.penstock.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The faults of Kafka itself that docs/internals/faults.md describes, in which no plugin has a say.
 * Each is forgiven only where what the harness has done explains it, and is counted.
 */
final class KafkaFaults {
  /** On a slow machine a session can also end with no help from the harness. */
  private static final int UNPROVOKED = 2;

  /** The faults after which the broker may refuse a task's commit of its group's offsets. */
  private static final Set<Fault> FAILING_COMMITS =
      Set.of(
          Fault.RESTART_BROKER,
          Fault.FREEZE_WORKER,
          Fault.RECREATE_TOPIC_WHILE_PAUSED,
          Fault.RECREATE_TOPIC_WHILE_HELD_BACK);

  private final Map<String, Integer> counts = new TreeMap<>();
  private boolean usedNewProtocol;
  private int endedSessions;

  /** A failure can show a fault or two after its cause. */
  private int faultsSinceCommitsFailed = Integer.MAX_VALUE / 2;

  void expect(Fault fault) {
    usedNewProtocol |= fault == Fault.REBALANCE_NEW_PROTOCOL;
    boolean failsCommits = FAILING_COMMITS.contains(fault);
    faultsSinceCommitsFailed = failsCommits ? 0 : faultsSinceCommitsFailed + 1;
    endedSessions += failsCommits || fault == Fault.KILL_WORKER ? 1 : 0;
  }

  /** Returns if Connect itself has failed the task, and otherwise fails the run. */
  void forgive(Subject subject, String trace) {
    String cause = trace.contains("io.penstock") ? null : causeOf(subject, trace);
    assertThat(cause)
        .withFailMessage(() -> "A task of " + subject.name() + " has failed: " + trace)
        .isNotNull();
    count(subject.name() + ": " + cause);
  }

  void forgiveGhost(Subject subject) {
    assertThat(usedNewProtocol)
        .as("a group keeps a departed member only under the new protocol")
        .isTrue();
    count(subject.name() + ": the broker kept a departed member");
  }

  Map<String, Integer> counts() {
    return counts;
  }

  private String causeOf(Subject subject, String trace) {
    if (subject instanceof Exporter || subject instanceof LogSource) {
      if (trace.contains("fenceZombieSourceTasks")) {
        return "the leader was not ready to fence";
      }
      return trace.matches("(?s).*(ProducerFenced|InvalidProducerEpoch)Exception.*")
          ? "fenced producer"
          : null;
    }
    if (!usedNewProtocol || !trace.contains("SinkTaskMetricsGroup.clearOffsets")) {
      return null;
    }
    if (trace.contains("onPartitionsLost")) {
      return "lost partitions";
    }
    return faultsSinceCommitsFailed <= 2 ? "failed last commit" : null;
  }

  private void count(String cause) {
    assertThat(counts.merge(cause, 1, Integer::sum))
        .as(cause)
        .isLessThanOrEqualTo(endedSessions + UNPROVOKED);
  }
}
