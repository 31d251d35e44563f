package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.manual.Shown;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Patterns over PostgreSQL's schemas, partitions and heirs, in the connector and the command. */
class TablePatternsIT extends CommandScenario {
  private final DrivenSource source = new DrivenSource(store.settings());

  @AfterEach
  void closeSource() {
    source.close();
  }

  @Test
  void readsEachRowOfPartitionsAndHeirsOnce() {
    createFamilies();

    source.set("table.whitelist", "public.*").set("split.ranges", 2).start().awaitExactly(6);

    assertThat(exported())
        .containsExactlyInAnyOrder(
            "city {'id':1}",
            "capital {'id':1,'state':'x'}",
            "p {'id':1}",
            "p {'id':11}",
            "p {'id':12}",
            "p {'id':21}");
    assertThat(source.declaresExactlyOnce()).isTrue();
  }

  @Test
  void readsNoPartOfANamedTableAgain() {
    createFamilies();

    source.set("table.whitelist", "city,*").set("table.blacklist", "p").start().awaitExactly(2);

    assertThat(exported()).containsExactly("city {'id':1}", "city {'id':1}");
  }

  @Test
  void choosesSomePartitionsButExcludesNoneFromTheWhole() {
    createFamilies();

    source.set("table.whitelist", "p_*").set("table.blacklist", "p_0").start().awaitExactly(3);
    assertThat(exported())
        .containsExactlyInAnyOrder("p_1 {'id':11}", "p_1 {'id':12}", "p_1 {'id':21}");

    assertThat(source.set("table.whitelist", "*").validate().get("table.blacklist"))
        .contains("public.p_0 cannot be left out");
  }

  @Test
  void keepsTopicsWhenAnotherSchemaGetsTheSameName() {
    store.execute(
        "CREATE SCHEMA a",
        "CREATE SCHEMA b",
        "CREATE TABLE b.t AS SELECT 2 AS id",
        "CREATE TABLE a.\"x*\" AS SELECT 3 AS id",
        "CREATE TABLE a.xy AS SELECT 4 AS id",
        "CREATE VIEW a.v AS SELECT 5 AS id");
    source.set("table.whitelist", "a.*,b.*").set("table.blacklist", "a.\"x*\"");
    source.start().awaitExactly(2);
    store.execute("CREATE TABLE a.t AS SELECT 1 AS id");
    source.start().awaitExactly(3);

    assertThat(exported()).containsExactlyInAnyOrder("xy {'id':4}", "b.t {'id':2}", "t {'id':1}");
  }

  @Test
  void followsEachTableByItsOwnCursor(@Shown("tables.logs.match") String settings)
      throws IOException {
    String stamp = "timestamptz NOT NULL DEFAULT now()";
    store.execute(
        "CREATE TABLE orders (id serial PRIMARY KEY, updated_at " + stamp + ")",
        "CREATE TABLE gone (id serial PRIMARY KEY, updated_at " + stamp + ")",
        "CREATE TABLE orders_old (id serial PRIMARY KEY)",
        "CREATE TABLE users (id serial PRIMARY KEY, modified " + stamp + ")",
        "CREATE TABLE access_log (id serial PRIMARY KEY)");
    List<String> tables = List.of("orders", "orders_old", "users", "access_log", "gone");
    tables.forEach(table -> store.execute("INSERT INTO " + table + " DEFAULT VALUES"));
    Path config = Files.writeString(folder.resolve("tables.properties"), settings);
    options.remove("--table");
    options.put("--topic-prefix", options.remove("--topic") + "-");

    assertThat(run("--config=" + config).succeeded()).contains("Exported 4 rows");
    store.execute(
        "DROP TABLE gone",
        "UPDATE users SET modified = now()",
        "INSERT INTO access_log DEFAULT VALUES",
        "CREATE TABLE added (LIKE orders INCLUDING ALL)",
        "INSERT INTO added (id) VALUES (7)");
    assertThat(run("--config=" + config).succeeded()).contains("Resuming", "Exported 3 rows");

    assertThat(ExportedRecords.ids(topic + "-orders")).containsExactly(1L);
    assertThat(ExportedRecords.ids(topic + "-users")).containsExactly(1L, 1L);
    assertThat(ExportedRecords.ids(topic + "-access_log")).containsExactly(1L, 2L);
    assertThat(ExportedRecords.ids(topic + "-added")).containsExactly(7L);
  }

  @Test
  void takesPatternsAndACursorAsOptions() {
    fill(2, 1);
    store.execute("CREATE TABLE t_old AS TABLE t", "CREATE TABLE a AS SELECT 9 AS id");
    options.put("--table", "*");
    options.put("--topic-prefix", options.remove("--topic") + "-");
    String[] more = {
      "--exclude-table=*_old",
      "--cursor=at",
      "--set=tables.a.match=a",
      "--set=tables.a.mode=snapshot"
    };

    assertThat(run(more).succeeded()).contains("Exported 3 rows");
    assertThat(run(more).succeeded()).contains("Exported 1 row");

    assertThat(ExportedRecords.ids(topic + "-t")).containsExactly(1L, 2L);
    assertThat(ExportedRecords.ids(topic + "-a")).containsExactly(9L, 9L);
  }

  private void createFamilies() {
    store.execute(
        "CREATE TABLE city (id int PRIMARY KEY)",
        "CREATE TABLE capital (state text, PRIMARY KEY (id)) INHERITS (city)",
        "INSERT INTO city VALUES (1)",
        "INSERT INTO capital VALUES (1, 'x')",
        "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY RANGE (id)",
        "CREATE TABLE p_0 PARTITION OF p FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE p_1 PARTITION OF p DEFAULT PARTITION BY RANGE (id)",
        "CREATE TABLE p_1_a PARTITION OF p_1 FOR VALUES FROM (10) TO (20)",
        "CREATE TABLE p_1_b PARTITION OF p_1 DEFAULT",
        "INSERT INTO p VALUES (1), (11), (12), (21)");
  }

  private List<String> exported() {
    List<String> values = source.texts();
    return IntStream.range(0, values.size())
        .mapToObj(i -> source.records().get(i).topic() + " " + values.get(i).replace('"', '\''))
        .toList();
  }
}
