package io.penstock.benchmarks;

import io.penstock.cli.demo.cluster.ConnectRest;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.StackException;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** A connector on a worker that stays warm. Each run has a new name, and so starts afresh. */
public class ConnectorTrial implements Scenario.Trial {
  private final Stage stage;
  private final ConnectWorker worker;
  private final Map<String, String> settings;
  private final Function<String, Destination> destinationOfConnector;
  private boolean keepsWorker;

  public ConnectorTrial(
      Stage stage,
      ConnectWorker worker,
      Map<String, String> settings,
      Function<String, Destination> destinationOfConnector) {
    this.stage = stage;
    this.worker = worker;
    this.settings = settings;
    this.destinationOfConnector = destinationOfConnector;
    System.out.printf("  worker: pid %d, log %s%n", worker.pid(), worker.logFile());
  }

  /** For a worker that other trials use next. */
  public ConnectorTrial keepingWorker() {
    keepsWorker = true;
    return this;
  }

  @Override
  public String contender() {
    return settings.getOrDefault("connector.class", "");
  }

  @Override
  public Measurement run() {
    try {
      return load("bench-" + UUID.randomUUID());
    } catch (StackException failure) {
      throw new StackException(failure.getMessage() + "\nThe worker's log:\n" + worker.log());
    }
  }

  protected Measurement load(String name) {
    ConnectRest rest = worker.rest();
    LoadMeter meter =
        new LoadMeter(
            destinationOfConnector.apply(name),
            Map.of(
                MeasuredProcess.WORKER,
                worker::cpuTime,
                MeasuredProcess.BROKER,
                stage::brokerCpuTime));
    rest.deploy(name, settings);
    Measurement measurement =
        meter.measure(
            () -> {
              worker.checkAlive();
              rest.checkNotFailed(name);
            });
    rest.stop(name);
    rest.delete(name);
    return measurement;
  }

  /** An orderly end, so that a profiler in the worker can write its file. */
  @Override
  public void close() {
    if (!keepsWorker) {
      try (worker) {
        worker.shutDown();
      }
    }
  }
}
