package io.penstock.testing.postgres;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each key of Confluent's JDBC sink is either honoured or named in validation. */
class ConfluentSettingsIT extends PostgresScenario {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "batch.size=3000",
        "connection.attempts=3",
        "connection.backoff.ms=10000",
        "date.calendar.system=LEGACY",
        "date.timezone=DB_TIMEZONE",
        "dialect.name=PostgreSqlDatabaseDialect",
        "jdbc.credentials.provider.class=a.B",
        "jdbc.credentials.provider.region=x",
        "mssql.use.merge.holdlock=true",
        "quote.sql.identifiers=never",
        "replace.null.with.default=true",
        "table.types=VIEW",
        "timestamp.fields.list=at",
        "timestamp.precision.mode=MICROSECONDS",
        "soft.delete.colum=gone"
      })
  void namesAKeyThatItDoesNotHonour(String line) {
    String[] keyAndValue = line.split("=", 2);

    assertThat(sink.set(keyAndValue[0], keyAndValue[1]).validate())
        .containsOnlyKeys(keyAndValue[0]);
  }

  @Test
  void acceptsEitherChoiceOfTrimmingTheLog() {
    assertThat(sink.set("auto.create", true).set("trim.sensitive.log", true).validate()).isEmpty();
    assertThat(sink.set("trim.sensitive.log", false).validate()).isEmpty();
  }

  @Test
  void honoursTheOtherKeysInConfluentsSpelling() {
    sink.set(
            Map.of(
                "insert.mode",
                "UPSERT",
                "pk.mode",
                "RECORD_KEY",
                "pk.fields",
                "id",
                "delete.enabled",
                "true",
                "table.name.format",
                "kafka_${topic}",
                "fields.whitelist",
                "at",
                "db.timezone",
                "Asia/Tokyo",
                "auto.create",
                "true",
                "auto.evolve",
                "true"))
        .set(
            Map.of(
                "max.retries",
                "10",
                "retry.backoff.ms",
                "3000",
                "string.output.value.column.name",
                "record_value",
                "quote.sql.identifiers",
                "ALWAYS",
                "date.calendar.system",
                "PROLEPTIC_GREGORIAN",
                "replace.null.with.default",
                "false"))
        .set("key.format", "json")
        .set("column.at.type", "timestamp");
    produceKeyed("{'id':1,'other':1}", "{'at':'2024-03-01T00:00:00Z','secret':1}");
    produceKeyed("{'id':2}", "{'at':null}");
    produceKeyed("{'id':2}", null);

    assertThat(sink.validate()).isEmpty();
    sink.load();

    assertThat(store.columns("kafka_t")).containsExactlyInAnyOrder("id", "at");
    assertThat(store.rows("kafka_t", "id", "at")).containsExactly(row(1, "2024-03-01T09:00"));
  }
}
