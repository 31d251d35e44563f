package io.penstock.testing;

import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import io.penstock.testing.servers.TcpProxy;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TcpProxyIT {
  private final PostgresDatabase direct = PostgresServer.shared().newDatabase();
  @AutoClose private final TcpProxy proxy = new TcpProxy(direct.host(), direct.port());
  private final PostgresDatabase proxied = direct.at(proxy.host(), proxy.port());

  @Test
  void aCommitWhoseReplyIsDroppedStillHappens() throws Exception {
    CompletableFuture<Void> dropped = proxy.dropRepliesAfter("COMMIT");
    CompletableFuture<Void> client =
        runAsync(() -> proxied.execute("BEGIN; CREATE TABLE made (); COMMIT"));
    dropped.get(1, MINUTES);
    proxy.cut();

    assertThatThrownBy(client::join).hasRootCauseInstanceOf(IOException.class);
    direct.execute("TABLE made");
  }

  @Test
  void refusesConnectionsUntilHealed() throws SQLException {
    try (Connection open = proxied.connect()) {
      proxy.cutAndRefuse();
      assertThat(open.isValid(0)).isFalse();
    }
    assertThatThrownBy(proxied::connect).isInstanceOf(SQLException.class);
    proxy.heal();
    proxied.execute("SELECT 1");
  }

  @Test
  void aStallLosesNothing() throws Exception {
    proxy.stall();
    CompletableFuture<Void> client = runAsync(() -> proxied.execute("SELECT 1"));
    assertThatThrownBy(() -> client.get(300, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    proxy.heal();
    client.get(1, MINUTES);
  }

  @Test
  void latencyAndBandwidthAddUp() throws SQLException {
    try (Connection connection = proxied.connect()) {
      proxy.addLatency(Duration.ofMillis(100));
      proxy.limitBandwidth(500_000);
      long start = System.nanoTime();
      connection.createStatement().execute("SELECT repeat('x', 100000)");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(390));
    }
  }
}
