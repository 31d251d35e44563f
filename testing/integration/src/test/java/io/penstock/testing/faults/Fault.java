package io.penstock.testing.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;

/** What the harness does to a running load. */
enum Fault {
  KILL_WORKER(2),
  /** For longer than its sessions last, so that it wakes as a zombie. */
  FREEZE_WORKER(3),
  RESTART_BROKER(1),
  RESTART_STORE(2),
  CUT_LINK(3),
  /** For less or more than the connection's time-out. */
  STALL_LINK(2),
  /** The store commits, and the task never hears of it. */
  DROP_COMMIT_REPLY(6),
  /** The commit reaches the store late, perhaps after the task has given it up. */
  DELAY_COMMIT(2),
  REBALANCE_EAGER(1),
  REBALANCE_COOPERATIVE(1),
  REBALANCE_NEW_PROTOCOL(2),
  STOP_REGISTRY(1),
  /** The store goes back to an earlier copy, as after a restore or a failover. */
  RESTORE_STORE(1),
  RECREATE_TOPIC_WHILE_PAUSED(1),
  /** While the store is out of reach, so that the tasks have paused their partitions. */
  RECREATE_TOPIC_WHILE_HELD_BACK(1),
  /** A bad record fits into its topic, but its dead letter does not fit into a request. */
  OVERSIZE_DEAD_LETTER(1);

  private final int weight;

  Fault(int weight) {
    this.weight = weight;
  }

  /** A store inside the worker has no link to break, and restarts with its worker. */
  static List<Fault> ofEmbeddedStores() {
    return List.of(
        KILL_WORKER,
        FREEZE_WORKER,
        RESTART_BROKER,
        REBALANCE_EAGER,
        REBALANCE_COOPERATIVE,
        REBALANCE_NEW_PROTOCOL,
        STOP_REGISTRY,
        RECREATE_TOPIC_WHILE_PAUSED,
        OVERSIZE_DEAD_LETTER);
  }

  /** The sinks of changes use neither the registry nor the topic of events. */
  static List<Fault> ofChanges() {
    return List.copyOf(EnumSet.range(KILL_WORKER, REBALANCE_NEW_PROTOCOL));
  }

  /** Each of the kinds once, and from then on by weight. */
  static List<Fault> draw(List<Fault> kinds, int count, long seed) {
    Random random = new Random(seed);
    List<Fault> faults = new ArrayList<>(kinds);
    Collections.shuffle(faults, random);
    List<Fault> weighted =
        kinds.stream().flatMap(f -> Collections.nCopies(f.weight, f).stream()).toList();
    while (faults.size() < count) {
      faults.add(weighted.get(random.nextInt(weighted.size())));
    }
    return List.copyOf(faults.subList(0, count));
  }
}
