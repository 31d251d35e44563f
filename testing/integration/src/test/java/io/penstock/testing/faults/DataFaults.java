package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.fixture.Backup;
import io.penstock.testing.servers.TcpProxy;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The faults that change the data under the sinks of the event topic. Where a sink must stop, it
 * has to stop again after a restart, and then gets the remedy that its message names.
 */
final class DataFaults {
  private static final int RECORDS_LOST_BY_A_RESTORE = 400;

  /** Keeps the faults of a long run short. */
  private static final int MAX_REFILL = 200_000;

  private final Rig rig;
  private final Workers workers;
  private final List<Sink> sinks;
  private final List<Sink> linkedSinks;
  private final Runnable awaitRecovery;

  DataFaults(Rig rig, Workers workers, List<Subject> subjects, Runnable awaitRecovery) {
    this.rig = rig;
    this.workers = workers;
    this.awaitRecovery = awaitRecovery;
    sinks = subjects.stream().filter(Sink.class::isInstance).map(Sink.class::cast).toList();
    linkedSinks = sinks.stream().filter(sink -> sink.link().isPresent()).toList();
  }

  /** The flow must be held. On a quiet topic, the rows must come back with no new record. */
  void restoreStores(boolean topicStaysQuiet) {
    awaitAllLoaded();
    eachProxy(TcpProxy::cutAndRefuse);
    List<Backup> backups = linkedSinks.stream().map(Sink::backUp).toList();
    eachProxy(TcpProxy::heal);
    rig.topic.append(RECORDS_LOST_BY_A_RESTORE);
    awaitAllLoaded();
    List<Long> rows = countRows();

    eachProxy(TcpProxy::cutAndRefuse);
    backups.forEach(Backup::restore);
    eachProxy(TcpProxy::heal);

    if (topicStaysQuiet) {
      workers.await("the lost rows are back", () -> countRows().equals(rows));
    } else {
      // Until these are loaded, the group's offsets say nothing about the store.
      rig.topic.append(EventTopic.PARTITIONS);
      rig.topic.flush();
    }
    linkedSinks.forEach(Sink::disconnect);
  }

  /** The flow must be held. */
  void recreateTopicWhilePaused() {
    awaitAllLoaded();
    requestOfEach(ConnectRest::pause);
    sinks.forEach(sink -> workers.awaitTasks(sink, "PAUSED", ""));
    recreateTopic(() -> requestOfEach(ConnectRest::resume));
  }

  /** The flow must be held. */
  void recreateTopicWhileHeldBack() {
    awaitAllLoaded();
    eachProxy(TcpProxy::cutAndRefuse);
    Wait.sleep(Sink.STATE_CHECK_INTERVAL.multipliedBy(2));
    recreateTopic(() -> eachProxy(TcpProxy::heal));
  }

  void oversizeDeadLetter(Flow flow) {
    flow.alone(rig.topic::appendOversized);
    awaitLastingStop("dead letter could not be written");
    restartAllowingLargeLetters(true);
    flow.alone(this::awaitAllLoaded);
    requestOfEach(ConnectRest::stop);
    restartAllowingLargeLetters(false);
  }

  /** The new topic is the longer one, so that the old offsets are valid in it. */
  private void recreateTopic(Runnable letTasksGoOn) {
    rig.topic.append(Math.min(rig.topic.recreate(), MAX_REFILL) + 100);
    rig.topic.flush();
    letTasksGoOn.run();
    awaitLastingStop("was re-created");
    requestOfEach(ConnectRest::resetOffsets);
    requestOfEach(ConnectRest::resume);
  }

  /** Leaves the connectors stopped. */
  private void awaitLastingStop(String message) {
    sinks.forEach(sink -> workers.awaitTasks(sink, "FAILED", message));
    requestOfEach(ConnectRest::stop);
    requestOfEach(ConnectRest::resume);
    sinks.forEach(sink -> workers.awaitTasks(sink, "FAILED", message));
    requestOfEach(ConnectRest::stop);
  }

  private void restartAllowingLargeLetters(boolean allowed) {
    for (Sink sink : sinks) {
      sink.allowLargeLetters(allowed);
      workers.deploy(sink);
    }
    requestOfEach(ConnectRest::resume);
  }

  private void awaitAllLoaded() {
    rig.topic.flush();
    awaitRecovery.run();
  }

  private List<Long> countRows() {
    return linkedSinks.stream().map(Sink::countRows).toList();
  }

  private void requestOfEach(BiConsumer<ConnectRest, String> request) {
    sinks.forEach(sink -> workers.request(sink, request));
  }

  private void eachProxy(Consumer<TcpProxy> action) {
    linkedSinks.forEach(sink -> action.accept(sink.link().orElseThrow().proxy()));
  }
}
