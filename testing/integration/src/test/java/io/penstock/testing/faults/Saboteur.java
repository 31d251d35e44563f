package io.penstock.testing.faults;

import static io.penstock.testing.driver.DrivenSink.allAtOnce;

import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.faults.Workers.Protocol;
import io.penstock.testing.servers.TcpProxy;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** Inflicts faults on all connectors of a run at once. Each ends before its call returns. */
final class Saboteur {
  /** SQLite cannot end a frozen writer. */
  private static final Duration LONGEST_FREEZE = Rig.SESSION.multipliedBy(10);

  private final Rig rig;
  private final Workers workers;
  private final List<Subject> subjects;
  private final List<Link> links;
  private final DataFaults dataFaults;

  Saboteur(Rig rig, Workers workers, List<Subject> subjects) {
    this.rig = rig;
    this.workers = workers;
    this.subjects = subjects;
    links = subjects.stream().flatMap(subject -> subject.link().stream()).toList();
    dataFaults = new DataFaults(rig, workers, subjects, this::awaitRecovery);
  }

  void inflict(Fault fault, Random random, Flow flow) {
    workers.expect(fault);
    switch (fault) {
      case KILL_WORKER -> workers.any(random).restart();
      case FREEZE_WORKER -> freeze(workers.any(random));
      case RESTART_BROKER -> rig.broker.restart();
      case RESTART_STORE -> allAtOnce(links, link -> link.restartServer().run());
      case CUT_LINK -> {
        eachProxy(TcpProxy::cutAndRefuse);
        Wait.sleep(Duration.ofMillis(random.nextInt(1000)));
      }
      case STALL_LINK -> {
        eachProxy(TcpProxy::stall);
        Wait.sleep(random.nextBoolean() ? pastTimeOuts() : Duration.ofMillis(700));
        if (random.nextInt(4) == 0) {
          eachProxy(TcpProxy::cut);
        }
      }
      case DROP_COMMIT_REPLY -> {
        trap(link -> link.proxy().dropRepliesAfter(link.commitText()));
        // Uncut, the connection stays deaf until the task's own time-out.
        if (random.nextInt(4) > 0) {
          eachProxy(TcpProxy::cut);
        }
      }
      case DELAY_COMMIT -> delayCommit(random);
      case REBALANCE_EAGER -> rebalance(Protocol.EAGER, random);
      case REBALANCE_COOPERATIVE -> rebalance(Protocol.COOPERATIVE, random);
      case REBALANCE_NEW_PROTOCOL -> rebalance(Protocol.NEW, random);
      case STOP_REGISTRY -> stopRegistry(random);
      case RESTORE_STORE -> flow.alone(() -> dataFaults.restoreStores(random.nextBoolean()));
      case RECREATE_TOPIC_WHILE_PAUSED -> flow.alone(dataFaults::recreateTopicWhilePaused);
      case RECREATE_TOPIC_WHILE_HELD_BACK -> flow.alone(dataFaults::recreateTopicWhileHeldBack);
      case OVERSIZE_DEAD_LETTER -> dataFaults.oversizeDeadLetter(flow);
    }
    eachProxy(TcpProxy::heal);
  }

  /** Waits until each connector has delivered all that is due now. */
  void awaitRecovery() {
    List<BooleanSupplier> conditions = subjects.stream().map(Subject::caughtUp).toList();
    for (int i = 0; i < subjects.size(); i++) {
      workers.await(subjects.get(i).name() + " has caught up", conditions.get(i));
    }
  }

  /** The worker wakes once its successors have delivered what it was working on. */
  private void freeze(ConnectWorker worker) {
    worker.freeze();
    long end = System.nanoTime() + LONGEST_FREEZE.toNanos();
    Wait.sleep(Rig.SESSION.plusMillis(500));
    for (Subject subject : workers.count() > 1 ? subjects : List.<Subject>of()) {
      BooleanSupplier caughtUp = subject.caughtUp();
      Wait.until("the freeze ends", () -> System.nanoTime() - end > 0 || Workers.holds(caughtUp));
    }
    worker.thaw();
  }

  private void trap(Function<Link, CompletableFuture<Void>> arm) {
    List<CompletableFuture<Void>> traps = links.stream().map(arm).toList();
    workers.await(
        "each store gets a commit", () -> traps.stream().allMatch(CompletableFuture::isDone));
  }

  /**
   * The task gives the commit up and claims again, and it arrives before, during or after that
   * claim.
   */
  private void delayCommit(Random random) {
    trap(link -> link.proxy().holdAt(link.commitText()));
    if (random.nextInt(4) == 0) {
      Wait.sleep(pastTimeOuts());
    } else {
      eachProxy(TcpProxy::hangUpOnHeld);
      Wait.sleep(Duration.ofMillis(random.nextInt(1 << (8 + random.nextInt(4)))));
    }
  }

  private Duration pastTimeOuts() {
    return Duration.ofMillis(
            subjects.stream()
                .mapToLong(
                    subject -> Long.parseLong(subject.settings().get("connection.timeout.ms")))
                .max()
                .orElseThrow())
        .plusSeconds(1);
  }

  private void rebalance(Protocol protocol, Random random) {
    if (workers.deploy(protocol)) {
      subjects.stream().filter(Sink.class::isInstance).forEach(workers::awaitProtocol);
      awaitRecovery();
    }
    workers.restartTasks(random.nextInt(Rig.TASKS));
  }

  private void stopRegistry(Random random) {
    rig.registry.fail();
    int requests = rig.registry.requests();
    rig.topic.changeSchema();
    // An export registers its schema when its task starts.
    workers.restartTasks(1);
    workers.await("the registry has refused a request", () -> rig.registry.requests() > requests);
    if (random.nextBoolean()) {
      rig.registryLink.cutAndRefuse();
    }
    Wait.sleep(Duration.ofSeconds(1));
    rig.registry.recover();
    rig.registryLink.heal();
  }

  private void eachProxy(Consumer<TcpProxy> action) {
    links.forEach(link -> action.accept(link.proxy()));
  }
}
