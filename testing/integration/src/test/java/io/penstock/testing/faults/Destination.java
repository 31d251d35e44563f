package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.Wait;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.servers.S3Server;
import io.penstock.testing.servers.TcpProxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A store that a sink loads during a run.
 *
 * @param settings what the sink needs beyond the fixture's settings, or in their place
 * @param cleanUp ends its server, or removes its files
 */
record Destination(
    StoreFixture store,
    Map<String, String> settings,
    Optional<Link> link,
    boolean needsOneWorker,
    Runnable cleanUp) {

  /** The stand-in would not survive a crash, so it only goes out of reach for a while. */
  static Destination onS3(StoreFixture fixture, String commitText) {
    TcpProxy proxy = new TcpProxy(Loopback.HOST, S3Server.shared().port());
    Runnable vanish =
        () -> {
          proxy.cutAndRefuse();
          Wait.sleep(Duration.ofSeconds(2));
        };
    return served(
        fixture,
        Map.of("s3.endpoint", "http://" + proxy.host() + ":" + proxy.port()),
        new Link(proxy, commitText, vanish),
        fixture::close);
  }

  static Destination served(
      StoreFixture fixture, Map<String, String> settings, Link link, Runnable stop) {
    return new Destination(
        fixture,
        settings,
        Optional.of(link),
        false,
        () -> {
          link.proxy().close();
          stop.run();
        });
  }

  static Destination embedded(StoreFixture fixture, boolean needsOneWorker) {
    return new Destination(fixture, Map.of(), Optional.empty(), needsOneWorker, fixture::close);
  }

  /** Whether its tables can refuse a negative number or a missing parent. */
  boolean hasConstraints() {
    return !(store instanceof IcebergFixture);
  }

  Map<String, String> allSettings() {
    Map<String, String> all = new HashMap<>(store.settings());
    all.putAll(settings);
    return all;
  }
}
