package io.penstock.testing.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.security.Certificate;
import io.penstock.testing.servers.ClickHouseServer;
import io.penstock.testing.servers.TcpProxy;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

/** Users, rights, TLS, and settings that are refused. */
class ClickHouseAccessIT extends ClickHouseScenario {
  private static final String SECRET = "CANARY";

  ClickHouseAccessIT() {
    super(new ClickHouseFixture(ClickHouseServer.shared().newDatabase("restricted")));
    createNumbersTable();
    produceNumbers(T0, 0, 10);
  }

  @Test
  void loadsWithTheDocumentedRightsOnceTheStateTableIsMadeAsItSays() {
    String advice = directly("loader").validate().get("offsets.table");
    assertThat(advice).contains("GRANT SELECT, INSERT ON `penstock_offsets` TO `loader`");
    store.execute(advice.substring(advice.indexOf("CREATE TABLE"), advice.indexOf("; GRANT")));

    assertThat(sink.validate()).isEmpty();
    sink.load();

    assertNumbers(0, 10);
  }

  @Test
  void refusesATableThatItCannotMakeDurableUntilTheAlterThatItNamesIsRun() {
    sink.load();
    produceNumbers(T0, 10, 20);
    store.execute("ALTER TABLE t RESET SETTING fsync_part_directory");

    String advice = directly("loader").loadUntilFailure();
    assertThat(advice).contains("GRANT SYSTEM SYNC FILE CACHE ON *.* TO `loader`");
    assertNumbers(0, 10);

    store.execute(advice.substring(advice.indexOf("ALTER TABLE"), advice.indexOf("; or GRANT")));
    sink.load();
    assertNumbers(0, 20);
  }

  @Test
  void needsOnlyTheRightToInsertForAtLeastOnce() {
    directly("inserter").set("delivery.guarantee", "at_least_once").load();

    assertNumbers(0, 10);
  }

  @Test
  void stopsWithoutRejectingRecordsThatItMayNotInsert() {

    assertThat(
            directly("reader")
                .set("delivery.guarantee", "at_least_once")
                .tolerateErrors()
                .loadUntilFailure())
        .contains("ACCESS_DENIED");
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  void namesTheSettingAtFaultAndNoPassword() {
    String url = store.settings().get("connection.url");
    assertRefused("connection.password", SECRET, "password");
    assertRefused("connection.url", url + "_missing?password=" + SECRET, "does not exist");
    assertRefused("connection.url", url + "?ssl=true&password=" + SECRET, "only parameters");
    assertRefused("connection.url", url.replace("http:", ""), "Write jdbc:clickhouse:http://");
    assertRefused("clickhouse.engine", "Distributed(c, d, t)", "ON CLUSTER");
    assertRefused("compression.codec", "gzip", "lz4, zstd");
    assertRefused("commit.sql", "SELECT 1", "no transaction");
  }

  @Test
  void loadsOverTlsFromAServerThatItIsToldToTrust() throws Exception {
    Certificate certificate = new Certificate();
    try (TcpProxy tls =
        new TcpProxy(
            store.database().host(),
            store.database().port(),
            certificate.serverContext().getServerSocketFactory())) {
      sink.set(
          "connection.url",
          "jdbc:clickhouse:https://%s:%d/restricted".formatted(tls.host(), tls.port()));
      assertThat(sink.validate().get("clickhouse.ssl.truststore.location"))
          .contains("not accepted");

      sink.set("clickhouse.ssl.truststore.location", certificate.keyStore())
          .set("clickhouse.ssl.truststore.type", "PKCS12")
          .set("clickhouse.ssl.truststore.password", Certificate.PASSWORD)
          .load();
    }

    assertNumbers(0, 10);
  }

  @Test
  void stopsIfTheServerRefusesTheHandshake() throws Exception {
    SSLContext keyless = SSLContext.getInstance("TLS");
    keyless.init(null, null, null);
    try (TcpProxy tls =
        new TcpProxy(
            store.database().host(), store.database().port(), keyless.getServerSocketFactory())) {
      sink.set("connection.url", "jdbc:clickhouse:https://%s:%d".formatted(tls.host(), tls.port()));

      assertThat(sink.set("max.retries", 0).loadUntilFailure())
          .contains("handshake_failure")
          .doesNotContain("max.retries");
    }
  }

  @Test
  void exportsWithNothingButTheRightToSelectWhateverLimitTheProfileSets() {
    sink.load();
    try (DrivenSource source = new DrivenSource(store.database().as("reader").settings())) {
      assertThat(source.start().awaitExactly(10).texts()).contains("{\"n\":9}");
    }
  }

  private void assertRefused(String key, String value, String reason) {
    Map<String, String> errors = sink.set(key, value).validate();
    sink.unset(key).set(store.settings());

    assertThat(errors).containsOnlyKeys(key);
    assertThat(errors.get(key)).contains(reason).doesNotContain(SECRET);
  }
}
