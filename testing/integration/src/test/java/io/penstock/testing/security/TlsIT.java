package io.penstock.testing.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.Detour;
import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.MariaDbServer;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** TLS to PostgreSQL and MariaDB, with verified certificates. */
class TlsIT {
  private static final Certificate CERTIFICATE = new Certificate();
  private static final Certificate STRANGER = new Certificate();

  private static PostgresServer postgres;
  private static MariaDbServer mariaDb;

  @BeforeAll
  static void startServers() throws IOException {
    String certificate = Files.readString(CERTIFICATE.certificateFile());
    String key = Files.readString(CERTIFICATE.keyFile());
    postgres = PostgresServer.start(List.of("fsync=off"));
    postgres.offerTls(certificate, key);
    mariaDb = MariaDbServer.startWithTls(CERTIFICATE.certificateFile(), CERTIFICATE.keyFile());
  }

  @AfterAll
  static void stopServers() {
    postgres.stop();
    mariaDb.stop();
  }

  @Nested
  class ToPostgres extends Cases {
    ToPostgres() {
      super(new PostgresFixture(postgres), "?sslmode=verify-full&sslrootcert=");
    }

    @Test
    void saysThatAServerHasNoTls() {
      try (PostgresFixture plain = new PostgresFixture()) {
        sink.set(plain.settings())
            .set("connection.url", plain.database().url() + "?sslmode=require");

        assertThat(sink.validate().get("connection.url")).contains("does not support SSL");
      }
    }
  }

  @Nested
  class ToPostgresAsAnyDatabase extends Cases {
    ToPostgresAsAnyDatabase() {
      super(new PostgresFixture(postgres), "?sslmode=verify-full&sslrootcert=");
      settings.put("store", "jdbc");
      sink.set("store", "jdbc").unset("postgres.claim.wait.ms");
    }
  }

  @Nested
  class ToMariaDb extends Cases {
    ToMariaDb() {
      super(new MariaDbFixture(mariaDb), "?sslMode=verify-full&serverSslCert=");
    }

    @Test
    void stopsIfTheServerRefusesTheHandshake() {
      String unfitForTheKey =
          "&enabledSslProtocolSuites=TLSv1.2&enabledSslCipherSuites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256";
      produceNumbers(T0, 0, 1);
      sink.set("connection.url", settings.get("connection.url") + unfitForTheKey)
          .set("max.retries", 0);

      assertThat(sink.loadUntilFailure()).contains("connection.url").doesNotContain("max.retries");
    }
  }

  abstract static class Cases extends SinkScenario<SqlFixture> {
    final Map<String, String> settings;
    private final Detour detour;
    private final String address;
    private final String trusting;

    Cases(SqlFixture store, String trusting) {
      super(store);
      this.trusting = trusting;
      settings = new HashMap<>(store.settings());
      detour = new Detour(settings);
      address = detour.url().split("\\?", 2)[0];
      settings.put("connection.url", address + trusting + CERTIFICATE.certificateFile());
      sink.set(settings);
      store.createTable("t", ColumnType.INT64.named("n"), ColumnType.TEXT.named("pad"));
    }

    @AfterEach
    void closeDetour() {
      detour.close();
    }

    @Test
    void loadsAndExportsWithNothingInTheClear() {
      CompletableFuture<Void> overheard = detour.proxy().stallAt("penstock_offsets");
      produceNumbers(T0, 0, 100);
      sink.load();

      try (DrivenSource source = new DrivenSource(settings)) {
        assertThat(source.start().awaitExactly(100).texts()).contains("{\"n\":99,\"pad\":null}");
      }
      assertThat(overheard).isNotDone();
    }

    @Test
    void stopsAtACertificateThatIsNotTrustedOrIsForAnotherName() {
      produceNumbers(T0, 0, 1);
      for (String url :
          List.of(
              address + trusting + STRANGER.certificateFile(),
              address + trusting + STRANGER.certificateFile() + ".absent",
              settings.get("connection.url").replace(Loopback.HOST, "localhost"))) {
        assertThat(sink.set("connection.url", url).validate()).containsOnlyKeys("connection.url");
        assertThat(sink.set("max.retries", 0).loadUntilFailure())
            .contains("connection.url")
            .doesNotContain("max.retries");
      }
      assertNumbers(0, 0);
    }

    @Test
    void triesAgainAfterAHandshakeThatWasCut() {
      // A record of the handshake protocol starts with these bytes.
      CompletableFuture<Void> greeting = detour.proxy().stallAt("\u0016\u0003\u0003");
      var unused =
          greeting.thenRun(
              () -> {
                detour.proxy().cut();
                detour.proxy().heal();
              });
      produceNumbers(T0, 0, 10);

      sink.load();

      assertThat(greeting).isDone();
      assertNumbers(0, 10);
    }

    @Test
    void givesUpAConnectionThatTakesNoMoreBytes() {
      produceNumbers(T0, 0, 1);
      TaskDriver task =
          sink.set("connection.timeout.ms", 3000).set("max.retries", 1).start().drain();
      detour.proxy().limitBandwidth(100_000);
      produce("{'pad':'" + "x".repeat(15_000_000) + "'}");
      Await.stays(() -> task.poll(1));
      detour.proxy().stall();

      assertThat(task.awaitFailure()).contains("max.retries");
    }
  }
}
