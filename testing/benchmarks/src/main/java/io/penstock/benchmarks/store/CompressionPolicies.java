package io.penstock.benchmarks.store;

import io.penstock.benchmarks.ConnectorTrial;
import io.penstock.benchmarks.Input;
import io.penstock.benchmarks.Options;
import io.penstock.benchmarks.Result;
import io.penstock.benchmarks.Scenario;
import io.penstock.benchmarks.Stage;
import io.penstock.benchmarks.export.Drain;
import io.penstock.cli.demo.cluster.AtExit;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.TcpProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Each {@code compression.policy} on a slow link and an open one, into a {@link Drain}. */
public final class CompressionPolicies implements Scenario {
  private static final String SLOW = "slow";
  private static final List<String> LINKS = List.of(SLOW, "open");
  private static final List<String> POLICIES = List.of("always", "never", "auto");
  private static final long SLOW_BYTES_PER_SECOND = 12_500_000;
  private static final double GOAL = 0.9;

  private record FarEnd(ClickHouseDatabase database, Drain drain, TcpProxy slowLink) {}

  private final Options options;
  private final Supplier<Stage> stage;
  private @Nullable FarEnd farEnd;

  public CompressionPolicies(Options options, Supplier<Stage> stage) {
    this.options = options;
    this.stage = stage;
  }

  @Override
  public String title() {
    return "Compression, at 100 Mbit/s for each task and on an open link";
  }

  @Override
  public List<Case> cases() {
    List<Case> cases = new ArrayList<>();
    for (String link : LINKS) {
      POLICIES.forEach(
          policy ->
              cases.add(new Case(link + "-" + policy, Role.PENSTOCK, () -> start(link, policy))));
    }
    return cases;
  }

  @Override
  public List<String> conclusions(Map<String, Result> results) {
    List<String> lines = new ArrayList<>();
    for (String link : LINKS) {
      Result always = results.get(link + "-always");
      Result never = results.get(link + "-never");
      Result auto = results.get(link + "-auto");
      if (always != null && never != null && auto != null) {
        double share = auto.rate() / Math.max(always.rate(), never.rate());
        lines.add(
            "On the %s link, auto has %.0f%% of the better policy's rate. Goal: %.0f%%, %s."
                .formatted(link, 100 * share, 100 * GOAL, share >= GOAL ? "met" : "missed"));
      }
    }
    return lines;
  }

  private Trial start(String link, String policy) {
    FarEnd end = farEnd();
    int port = link.equals(SLOW) ? end.slowLink().port() : end.drain().port();
    Map<String, String> settings =
        ClickHouseInsert.settings(stage.get(), Input.AVRO, end.database().at(Loopback.HOST, port));
    settings.put("compression.policy", policy);
    // The drain keeps no state table.
    settings.put("delivery.guarantee", "at_least_once");
    return new ConnectorTrial(
        stage.get(),
        stage.get().startWorker(List.of(Stage.penstockFolder())),
        settings,
        connector -> end.drain().emptied());
  }

  private FarEnd farEnd() {
    if (farEnd == null) {
      ClickHouseDatabase database = new ClickHouseEvents(0).database();
      Drain drain = AtExit.close(new Drain(database, options.rows));
      TcpProxy slowLink = AtExit.close(new TcpProxy(Loopback.HOST, drain.port()));
      slowLink.limitBandwidth(SLOW_BYTES_PER_SECOND);
      farEnd = new FarEnd(database, drain, slowLink);
    }
    return farEnd;
  }
}
