package io.penstock.testing.contract.export;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.EngineOnly;
import io.penstock.testing.contract.Essential;
import io.penstock.testing.contract.NeedsSql;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.fixture.StoreFixture;
import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which rows and columns are exported, under which keys, and to which topics. */
public abstract class SelectingContract extends ExportScenario<ExportFixture> {
  public SelectingContract(ExportFixture store) {
    super(store);
  }

  @BeforeEach
  void fillTable() {
    createTableWithIds(TEXT.named("s"), INT32.named("n"));
    insert("{'id':1,'s':'a','n':10}", "{'id':2,'s':'b?','n':20}", "{'id':3,'s':'c','n':30}");
  }

  @Test
  void keysRecordsByThePrimaryKey() {
    source.start().awaitExactly(3);

    assertThat(keys()).containsExactly("{'id':1}", "{'id':2}", "{'id':3}");
    assertThat(source.records()).extracting(SourceRecord::topic).containsOnly("t");
    assertThat(source.validate()).isEmpty();
    assertThat(source.declaresExactlyOnce())
        .isEqualTo(store.has(StoreFixture.Capability.UNIQUE_KEYS));
  }

  @Test
  @NeedsSql
  @Essential
  void exportsChosenColumnsOfTheRowsThatPassAFilter() {
    source
        .set("fields.whitelist", "n")
        .set("key.columns", "s")
        .set("filter", "s = 'b?' OR n = 30 -- the rest is old");
    source.set("split.ranges", 3).start().awaitExactly(2);

    assertThat(json()).containsExactlyInAnyOrder("{'n':20}", "{'n':30}");
    assertThat(keys()).containsExactlyInAnyOrder("{'s':'b?'}", "{'s':'c'}");
  }

  @Test
  @NeedsSql
  @Essential
  void exportsAQuery() {
    source.query("SELECT n AS id, s FROM t WHERE s <> 'b?';").start().awaitExactly(2);

    assertThat(json()).containsExactlyInAnyOrder("{'id':10,'s':'a'}", "{'id':30,'s':'c'}");
    assertThat(source.records()).extracting(SourceRecord::key).containsOnlyNulls();
    assertThat(source.declaresExactlyOnce()).isFalse();
  }

  @Test
  @NeedsSql
  void exportsAListOfTablesAndViewsToTopicsOfTheirOwn() {
    store.execute("CREATE VIEW v AS SELECT id FROM t WHERE id > 2");
    store.createTable("\"odd. name\"", INT64.named("id"));
    Transfer.insert(store, "\"odd. name\"", List.of("{\"id\":7}"));

    source.set("table.whitelist", "t, v, \"odd. name\"").set("topic.prefix", "db-");
    source.maxTasks(2).start().awaitExactly(5);

    assertThat(source.records())
        .extracting(SourceRecord::topic)
        .containsExactlyInAnyOrder("db-t", "db-t", "db-t", "db-v", "db-odd._name");
  }

  @Test
  @Essential
  void exportsTheTablesThatPatternsChooseWithTheirOwnSettings() {
    for (String table : List.of("t_new", "t_old", "other")) {
      store.createTable(table, INT64.named("id"), INT32.named("n"));
      Transfer.insert(store, table, List.of("{\"id\":7,\"n\":8}"));
    }
    source.set("table.whitelist", "t*").set("table.blacklist", "*_old");
    source.set("tables.a.match", ".*new").set("tables.a.fields.whitelist", "n");
    source.set("tables.a.topic", "fresh").maxTasks(2).start().awaitExactly(4);

    assertThat(source.records())
        .extracting(SourceRecord::topic)
        .containsExactlyInAnyOrder("t", "t", "t", "fresh");
    assertThat(json()).contains("{'n':8}", "{'id':1,'s':'a','n':10}");
    assertThat(source.validate()).isEmpty();
  }

  @ParameterizedTest
  @EngineOnly
  @CsvSource({
    "table.whitelist, x*, No table matches [x*]",
    "table.blacklist, *, but not [*]",
    "tables.a.value.format, csv, cannot be set for single tables",
    "tables.a.mode, log, Either all tables",
    "tables.a.cursor.start, 1, no effect in mode snapshot"
  })
  void refusesAChoiceThatCannotWork(String key, String value, String error) {
    source.set("tables.a.match", "t").set(key, value);

    assertThat(source.validate().values()).singleElement().asString().contains(error);
  }

  @Test
  void namesAMissingTableOrColumn() {
    source.set("table.whitelist", "gone,t,away");
    assertThat(source.validate().get("table.whitelist")).contains("no table gone", "no table away");
    assertThat(source.runUntilFailure()).contains("no table gone");

    source.set("table.whitelist", "t").set("fields.whitelist", "id,lost");
    assertThat(source.runUntilFailure()).contains("no column \"lost\"", "id, s, n");
    assertThat(source.records()).isEmpty();
  }

  @Test
  @NeedsSql
  void failsOnAFilterThatTheStoreRefuses() {
    source.set("filter", "lost = 1");

    assertThat(source.validate().get("table.whitelist")).contains("lost");
    assertThat(source.runUntilFailure()).contains("lost");
  }

  private List<String> keys() {
    return source.records().stream()
        .map(record -> new String((byte[]) record.key(), UTF_8).replace('"', '\''))
        .toList();
  }
}
