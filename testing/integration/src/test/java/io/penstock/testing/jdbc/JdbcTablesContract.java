package io.penstock.testing.jdbc;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.fixture.SqlFixture;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;

/** What the store must get right in each database, with no help from keys or counts. */
abstract class JdbcTablesContract<F extends SqlFixture> extends SinkScenario<F> {
  JdbcTablesContract(F store) {
    super(store);
  }

  @Test
  void createsRoomForAnUnsignedLongAndExportsItExactly() {
    Schema unsigned =
        SchemaBuilder.int64().parameter("__debezium.source.column.type", "BIGINT UNSIGNED").build();
    produce(new Struct(SchemaBuilder.struct().field("n", unsigned).build()).put("n", -6L));
    sink.takeConvertedValues().set("auto.create", true).load();
    assertThat(exported("t")).containsExactly("{'n':18446744073709551610}");
  }

  @Test
  void rejectsEachRowThatDoesNotFitAndKeepsTheBytesOfTheRest() {
    store.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(3) NOT NULL CHECK (length(s) <= 3))");
    produceVerbatim("{\"id\":1,\"s\":\"\\\\N'\"}");
    produce("{'id':1,'s':'dup'}", "{'id':2,'s':'toolong'}", "{'id':4,'s':null}");
    sink.tolerateErrors().load();
    assertThat(store.rows("t")).containsExactly(row(1, "\\N'"));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void createsATextKeyThatKeepsCaseApartBesideALongText() {
    String note = "x".repeat(70_000);
    Stream.of("ab", "AB", "ab")
        .forEach(sku -> produce("{'sku':'" + sku + "','note':'" + note + "'}"));
    upsertBy("sku").set("auto.create", true).load();
    assertThat(store.query("SELECT sku, length(note) FROM t"))
        .containsExactlyInAnyOrder(row("ab", 70_000), row("AB", 70_000));
  }

  @Test
  void upsertsIntoATableWithNoKey() {
    store.execute("CREATE TABLE t (k INT, n BIGINT)");
    range(0, 500).forEach(n -> produce("{'k':" + n % 100 + ",'n':" + n + "}"));
    upsertBy("k").load();
    assertNumbers(400, 500);
  }

  @Test
  void unitesTheRowsOfTwoFirstClaimsInAStateTableWithNoKey() {
    createNumbersTable();
    produceNumbers(T0, 0, 10);
    sink.load();
    store.execute(
        "CREATE TABLE keyless AS SELECT * FROM penstock_offsets",
        "INSERT INTO keyless VALUES ('sink', 't', 0, 7, NULL, NULL, '[]', 1)");
    produceNumbers(T0, 10, 20);
    sink.groupOffsets().clear();
    sink.set("offsets.table", "keyless").load();
    assertNumbers(0, 20);
    assertThat(store.rows("keyless", "next_offset")).containsExactly(row(20));
  }

  DrivenSink upsertBy(String key) {
    return sink.set("insert.mode", "upsert").set("pk.mode", "record_value").set("pk.fields", key);
  }

  Map<String, String> exportSettings() {
    return store.settings();
  }

  List<String> exported(String table) {
    try (DrivenSource source = new DrivenSource(exportSettings())) {
      source
          .set("table.whitelist", table)
          .start()
          .awaitExactly(store.values("SELECT 1 FROM " + table).size());
      return source.texts().stream().map(text -> text.replace('"', '\'')).toList();
    }
  }
}
