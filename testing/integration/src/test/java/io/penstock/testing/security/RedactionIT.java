package io.penstock.testing.security;

import static io.penstock.testing.fixture.ColumnType.INT64;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.ColumnSpec.Rule;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A value that is planted in bad records shows in dead letters, and elsewhere only on request. */
class RedactionIT {
  private static final String SECRET = "4111111111111111";

  private final MemoryLog log = new MemoryLog();

  @ParameterizedTest
  @EnumSource
  void whatConnectLogsOfARejectionNamesThePlaceAndNoValue(TestStore kind) {
    try (StoreFixture store = kind.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings())) {
      boolean hasKeys = store.has(StoreFixture.Capability.UNIQUE_KEYS);
      boolean hasChecks = !store.limits().contains(StoreFixture.Limit.NO_CHECKS);
      store.createTable(
          "t",
          INT64.named("n", Rule.NOT_NEGATIVE),
          INT64.named("card", hasKeys ? Rule.UNIQUE : Rule.NONE));
      produce(
          "{'n':1,'card':#}",
          "{'n':-#,'card':1#}",
          "{'n':'x#'}",
          "{'n':#.5}",
          "{'n':[#]}",
          "{'n':#####}",
          "{'n':# #}",
          "{'n':2,'card':#}");

      sink.tolerateErrors().set("errors.log.enable", true).load();

      assertThat(sink.deadLetters().reasons())
          .hasSize(5 + (hasKeys ? 1 : 0) + (hasChecks ? 1 : 0))
          .allSatisfy(
              reason -> assertThat(reason).contains("offset", "table t").doesNotContain(SECRET));
      if (hasChecks) {
        assertThat(sink.deadLetters().reasons())
            .filteredOn(reason -> reason.contains("offset 1)"))
            .singleElement()
            .asString()
            .containsPattern("(?i)constraint|range");
      }
      if (hasKeys) {
        assertThat(sink.deadLetters().reasons().get(6))
            .contains("card")
            .containsPattern("(?i)unique|duplicate");
      }
    }
  }

  @Test
  void aRefusedRowIsInTheStatusOnlyOnRequestAndAlwaysInItsDeadLetter() {
    try (SqlFixture store = (SqlFixture) TestStore.POSTGRES.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings())) {
      store.execute("CREATE TABLE t (card text, qty int CONSTRAINT positive CHECK (qty > 0))");
      produce("{'card':'#','qty':0}");

      assertThat(sink.loadUntilFailure())
          .contains(
              "offset 0",
              "qty",
              "check constraint \"positive\"",
              "errors.log.include.messages=true")
          .doesNotContain(SECRET);
      assertThat(sink.set("errors.log.include.messages", true).loadUntilFailure()).contains(SECRET);
      sink.unset("errors.log.include.messages").tolerateErrors().load();
      assertThat(sink.deadLetters().reasons()).singleElement().asString().contains(SECRET);
    }
  }

  /** A bad row, an outage and a fatal error, during the insert and at the commit. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "RAISE 'no %', NEW.card",
        "RAISE 'no %', NEW.card USING ERRCODE = '40001'",
        "RAISE 'no %', NEW.card USING ERRCODE = '42501'",
        "EXECUTE 'SELECT FROM t' || NEW.card",
        "PERFORM NEW.card::int"
      })
  void aTriggersErrorQuotesNoValue(String statement) {
    try (SqlFixture store = (SqlFixture) TestStore.POSTGRES.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings()).set("max.retries", 0)) {
      store.execute(
          "CREATE TABLE t (card text); CREATE FUNCTION vet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
              + statement
              + "; RETURN NEW; END $$");
      produce("{'card':'#'}");

      for (String when : List.of("IMMEDIATE", "DEFERRED")) {
        store.execute(
            "DROP TRIGGER IF EXISTS vet ON t; CREATE CONSTRAINT TRIGGER vet AFTER INSERT ON t INITIALLY "
                + when
                + " FOR EACH ROW EXECUTE FUNCTION vet()");
        assertThat(sink.loadUntilFailure())
            .contains("function vet", "SQLSTATE")
            .doesNotContain(SECRET);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          MARIADB|SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = NEW.card
          MARIADB|SIGNAL SQLSTATE '40001' SET MESSAGE_TEXT = NEW.card
          MARIADB|SIGNAL SQLSTATE '08S01' SET MESSAGE_TEXT = NEW.card, MYSQL_ERRNO = 30001
          MARIADB|SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = NEW.card, MYSQL_ERRNO = 4025
          MARIADB|SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT = NEW.card, MYSQL_ERRNO = 1452
          MARIADB|SIGNAL SQLSTATE '22003' SET MESSAGE_TEXT = NEW.card, MYSQL_ERRNO = 1264
          MARIADB|SET NEW.card = CAST(NEW.card AS DATE)
          SQLITE|BEGIN SELECT RAISE(ABORT, NEW.card); END
          SQLITE|BEGIN SELECT json_extract('{}', NEW.card); END
          """)
  void aTriggersErrorQuotesNoValueOnOtherServers(TestStore kind, String body) {
    try (SqlFixture store = (SqlFixture) kind.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings()).set("max.retries", 0)) {
      store.execute(
          "CREATE TABLE t (card varchar(40))",
          "CREATE TRIGGER vet BEFORE INSERT ON t FOR EACH ROW " + body);
      produce("{'card':'#'}");

      boolean isOutage = body.contains("'40001'") || body.contains("'08S01'");
      assertThat(sink.loadUntilFailure())
          .contains(isOutage ? "max.retries" : "offset 0")
          .doesNotContain(SECRET);
      assertThat(sink.set("errors.log.include.messages", true).loadUntilFailure()).contains(SECRET);
    }
  }

  private void produce(String... templates) {
    for (String template : templates) {
      byte[] message = template.replace("#", SECRET).replace('\'', '"').getBytes(UTF_8);
      log.append(new TopicPartition("t", 0), null, message, null);
    }
  }
}
