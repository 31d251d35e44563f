package io.penstock.testing.contract.change;

import static io.penstock.testing.fixture.ColumnSpec.Rule.DEFAULT_5;
import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.StoreFixture;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a row's key comes from, and when two keys are the same. */
public abstract class KeysContract extends KeyedScenario {
  protected KeysContract(StoreFixture store) {
    super(store);
  }

  @Test
  void keepsTheLastRowOfAKeyThatAMessageRepeats() {
    store.createTable("t", INT32.named("id", KEY), TEXT.named("a"), INT32.named("q", DEFAULT_5));
    produce(
        "[{'id':1,'a':'first'},{'id':2,'a':'only','q':2},{'id':1,'a':'last'}]",
        "[{'id':3,'a':'first','q':1},{'id':4,'a':'only'},{'id':3,'a':'last','q':3}]");

    sink.load();

    assertThat(store.rows("t", "id", "a"))
        .containsExactlyInAnyOrder(row(1, "last"), row(2, "only"), row(3, "last"), row(4, "only"));
  }

  @Test
  void createsATableKeyedByTheFieldsOfTheRecordKey() {
    produceKeyed("{'shop':'a','id':1}", "{'n':1}");
    produceKeyed("{'shop':'A','id':1}", "{'n':2}");
    produceKeyed("{'shop':'a','id':1}", "{'n':3}");
    produceKeyed("{'shop':'b','id':1}", "{'n':4}");
    produceKeyed("{'shop':'b','id':1}", null);

    sink.set("auto.create", true).set("pk.mode", "record_key").load();

    assertThat(store.rows("t", "shop", "id", "n"))
        .containsExactlyInAnyOrder(row("a", 1, 3), row("A", 1, 2));
  }

  @Test
  void createsATableThoughTheFirstRecordIsATombstone() {
    produceTombstone(1);
    produceKeyed("{'id':1}", "{'n':1}");

    sink.set("auto.create", true).set("pk.mode", "record_key").load();

    assertThat(store.rows("t", "id", "n")).containsExactly(row(1, 1));
  }

  @Test
  void namesTheColumnOfAKeyThatIsASingleValue() {
    for (String value : Arrays.asList("{'n':1}", "{'n':2}")) {
      log.append(T0, new SchemaAndValue(Schema.STRING_SCHEMA, "k"), jsonBytes(value), null);
    }

    sink.unset("key.format")
        .set("key.converter", "org.apache.kafka.connect.storage.StringConverter")
        .set("auto.create", true)
        .set("pk.mode", "record_key")
        .set("pk.fields", "sku")
        .load();

    assertThat(store.rows("t", "sku", "n")).containsExactly(row("k", 2));
  }

  @Test
  void takesTheKeyFromFieldsOfTheValue() {
    produce("{'id':1,'n':1}", "{'id':1,'n':2}", "{'n':3}", "{'id':null,'n':4}");

    sink.set("auto.create", true)
        .set("pk.mode", "record_value")
        .set("pk.fields", "id")
        .tolerateErrors()
        .load();

    assertThat(store.rows("t", "id", "n")).containsExactly(row(1, 2));
    assertThat(sink.deadLetters().offsets()).containsExactly(2L, 3L);
  }

  @Test
  void takesTheKeyFromTheRecordsCoordinates() {
    produce(T1, "{'n':1}", "{'n':1}");

    sink.set("auto.create", true).set("pk.mode", "kafka").set("delete.enabled", false).load();

    assertThat(store.rows("t", "__connect_topic", "__connect_partition", "__connect_offset"))
        .containsExactlyInAnyOrder(row("t", 1, 0), row("t", 1, 1));
  }

  @Test
  void upsertsByAKeyThatTheTableDoesNotEnforce() {
    store.createTable("t", INT32.named("id"), INT32.named("n"));
    produce("{'id':1,'n':1}", "{'id':1,'n':2}", "{'id':2,'n':3}", "{'id':1,'n':4}");

    sink.set("pk.mode", "record_value").set("pk.fields", "id");
    loadInBatchesOf(2);

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 4), row(2, 3));
  }

  @Test
  void stopsIfNothingNamesAKey() {
    createNumbersTable();
    produceNumbers(T0, 0, 1);

    assertThat(sink.tolerateErrors().loadUntilFailure()).contains("no primary key", "pk.fields");
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "UUID, '00000000-0000-4000-8000-00000000000a', '00000000-0000-4000-8000-00000000000A'",
        "DECIMAL_18_4, 1.0, 1.00",
        "FLOAT64, 0.0, -0.0",
        "INSTANT, '2024-03-01T00:00:00Z', '2024-03-01T05:30:00+05:30'"
      })
  void comparesKeysAsTheStoreDoes(ColumnType type, String key, String sameKey) {
    store.createTable("t", type.named("k", KEY), INT32.named("v"));
    produce("{'k':" + key + ",'v':1}", "{'k':" + key + ",'v':2}", "{'k':" + sameKey + ",'v':3}");
    sink.load();
    assertThat(store.rows("t", "v")).containsExactly(row(3));

    produceKeyed("{'k':" + sameKey + "}", null);
    sink.load();

    assertThat(store.rows("t")).isEmpty();
  }

  @Test
  void createsATableWithABinaryKey() {
    Schema schema =
        SchemaBuilder.struct()
            .field("k", Schema.BYTES_SCHEMA)
            .field("v", Schema.INT32_SCHEMA)
            .build();
    IntStream.rangeClosed(1, 3)
        .forEach(v -> produce(new Struct(schema).put("k", new byte[] {0, -1}).put("v", v)));

    sink.takeConvertedValues()
        .set("auto.create", true)
        .set("pk.mode", "record_value")
        .set("pk.fields", "k")
        .load();

    assertThat(store.rows("t")).containsExactly(row("00ff", 3));
  }

  @Test
  void upsertsIntoATableWithTheLongestName() {
    String table = "a".repeat(62);
    store.createTable(table, INT32.named("id", KEY), INT32.named("n"));
    produce("{'id':1,'n':1}", "{'id':1,'n':2}");

    sink.set("table.name.format", table).load();

    assertThat(store.rows(table)).containsExactly(row(1, 2));
  }

  @Test
  void anOddKeyFailsOnlyItsOwnRecord() {
    store.createTable("t", INT32.named("id", KEY), INT32.named("part", KEY), INT32.named("n"));
    produceKeyed("{'id':1,'part':1}", "{'n':1}");
    produceKeyed("{'idd':", "{'n':2}");
    produceKeyed("{'id':2,'part':1,'odd':1}", "{'n':3}");
    produceKeyed("{'id':1}", null);
    produceKeyed("{'id':3,'part':1}", "{'n':4}");

    sink.set("pk.mode", "record_key").tolerateErrors().load();

    assertThat(store.rows("t", "n")).containsExactlyInAnyOrder(row(1), row(4));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L, 2L, 3L);
  }
}
