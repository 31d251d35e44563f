package io.penstock.benchmarks.load;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.Measurement;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.shape.ShapeStore;
import io.penstock.cli.demo.cluster.ConnectWorker;
import io.penstock.cli.demo.cluster.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Times a load from the request that deploys its connector to the commit of its last row. */
public record TinyLoadTrial(ConnectWorker worker, Map<String, String> settings, ShapeStore store)
    implements Scenario.Trial {
  @Override
  public String contender() {
    return settings.getOrDefault("connector.class", "");
  }

  @Override
  public Measurement run() {
    String name = "bench-" + UUID.randomUUID();
    Destination tables = store.emptied(name);
    long start = System.nanoTime();
    worker.rest().deploy(name, settings);
    Wait.until("the rows are loaded", Duration.ofMillis(5), tables::isComplete);
    double seconds = (System.nanoTime() - start) / 1e9;
    List<String> remarks = tables.check();
    worker.rest().delete(name);
    return new Measurement(tables.rows() / seconds, Map.of(), remarks);
  }
}
