package io.penstock.testing.postgres;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.MirrorScenario;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams whose keys may not identify one row of the table. The rules are those of every store. */
class MirrorKeysIT extends MirrorScenario<PostgresFixture> {
  MirrorKeysIT() {
    super(new PostgresFixture());
    sink.set("table.name.format", "t");
  }

  @ParameterizedTest
  @CsvSource({"enriched, id", "enriched, 'customer, id'", "shop.public.orders, id"})
  void asksBeforeItMergesRecognisedRowsThatShareAKey(String topic, String primaryKey) {
    store.execute("CREATE TABLE t (id int, customer int, PRIMARY KEY (" + primaryKey + "))");
    produceWithHeaders(topic, jsonBytes("{'customer':7}"), "{'id':1,'customer':7}");
    produceWithHeaders(topic, jsonBytes("{'customer':7}"), "{'id':2,'customer':7}");
    upsertWithDefaults();

    assertThat(sink.tolerateErrors().loadUntilFailure())
        .contains("[customer]", "cdc.format=debezium", "pk.mode=record_value");
    sink.set("pk.mode", "record_value").load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 7), row(2, 7));
  }

  @ParameterizedTest
  @CsvSource({
    "shop.public.orders, 'PRIMARY KEY (id, due)'",
    "renamed, PRIMARY KEY (id)",
    "renamed, 'PRIMARY KEY (due), UNIQUE (id)'"
  })
  void findsARecognisedRowByAKeyThatIsKnownToIdentifyIt(String topic, String keys) {
    store.execute("CREATE TABLE t (id int, due int, " + keys + ")");
    produceWithHeaders(topic, jsonBytes("{'id':1}"), "{'id':1,'due':7}");
    produceWithHeaders(topic, jsonBytes("{'id':1}"), "{'id':1,'due':8}");
    upsertWithDefaults();

    sink.load();

    assertThat(store.rows("t")).containsExactly(row(1, 8));
  }

  @Test
  void upsertsRecognisedRowsWhoseKeysAreBinaryNumbers() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, n int)");
    SchemaAndValue key = new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, new byte[] {0, 0, 0, 1});
    produceWithHeaders("enriched", key, "{'id':1,'n':1}");
    produceWithHeaders("enriched", key, "{'id':1,'n':2}");
    upsertWithDefaults();

    sink.load();

    assertThat(store.rows("t")).containsExactly(row(1, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"topic", "envelope.source.table"})
  void stopsAtATruncateOfOneOfSeveralMergedSources(String source) {
    store.execute("CREATE TABLE t (shard text, id int, PRIMARY KEY (shard, id))");
    sink.set("column.shard.source", source).set("truncate.enabled", true).set("tasks.max", 1);
    create("east", 1, "{'id':1}");
    sink.load();
    event("west", "t", null, null, null);

    assertThat(sink.loadUntilFailure()).contains("\"shard\"", "truncate.enabled=false");

    assertThat(store.rows("t")).containsExactly(row("east", 1));
  }

  private void upsertWithDefaults() {
    sink.unset("cdc.format").unset("key.format").set("insert.mode", "upsert");
  }

  private void produceWithHeaders(String topic, SchemaAndValue key, String value) {
    log.append(
        new TopicPartition(topic, 0),
        key,
        jsonBytes(value),
        new ConnectHeaders()
            .addString("__debezium.context.connectorName", "postgresql")
            .addString("__debezium.context.connectorLogicalName", "shop"));
  }
}
