package io.penstock.testing.postgres;

import static io.penstock.testing.driver.DrivenSink.inBackground;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that are more than a heap of columns, and tables that change under a running task. */
class PostgresTablesIT extends PostgresScenario {
  @Test
  void routesRowsToPartitionsAndRejectsOneThatHasNone() {
    store.execute(
        "CREATE TABLE t (n int) PARTITION BY RANGE (n)",
        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (100)");
    produce("{'n':5}", "{'n':500}", "{'n':6}");

    sink.tolerateErrors().load();

    assertThat(numbers("low")).containsExactly(5L, 6L);
    assertOneDeadLetter("t-0@1", "no partition");
  }

  @Test
  void takesOrGeneratesIdentityAndSerialValues() {
    store.execute(
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, s serial, n int)");
    produce("{'n':0}", "{'id':70,'s':80,'n':1}");

    sink.load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, 1, 0), row(70, 80, 1));
  }

  @Test
  void appliesTheDefaultOfADomain() {
    store.execute("CREATE DOMAIN five AS int DEFAULT 5", "CREATE TABLE t (n int, d five)");
    produce("{'n':0}");

    sink.load();

    assertThat(store.rows("t")).containsExactly(row(0, 5));
  }

  @Test
  void prefersTheColumnWhoseCaseMatchesExactly() {
    store.execute("CREATE TABLE t (\"Id\" int, id int)");
    produce("{'id':1,'Id':2}");

    sink.load();

    assertThat(store.rows("t")).containsExactly(row(2, 1));
  }

  @Test
  void loadsThroughAViewWithItsCheckOptionAndItsTablesDefaults() {
    store.execute(
        "CREATE TABLE base (n int, q int DEFAULT 5)",
        "CREATE VIEW t AS SELECT * FROM base WHERE n < 2 WITH CHECK OPTION");
    produce("{'n':0}", "{'n':2}", "{'n':1,'q':8}");

    sink.tolerateErrors().load();

    assertThat(store.rows("base")).containsExactlyInAnyOrder(row(0, 5), row(1, 8));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
  }

  @Test
  void letsATriggerFillSkipAndRefuseRows() {
    store.execute("CREATE TABLE t (n int, filled int NOT NULL)");
    store.createTrigger(
        "BEFORE INSERT",
        "t",
        """
        IF NEW.n = 1 THEN RETURN NULL; END IF;
        IF NEW.n = 2 THEN RAISE 'two is unlucky'; END IF;
        NEW.filled = 7; RETURN NEW;
        """);
    produceNumbers(T0, 0, 4);

    sink.tolerateErrors().load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(0, 7), row(3, 7));
    assertOneDeadLetter("t-0@2", "two is unlucky");
  }

  @Test
  void isNotBlockedByATriggerThatRaisesManyNotices() {
    createNumbersTable();
    store.createTrigger("BEFORE INSERT", "t", "RAISE WARNING '%', repeat('x', 1000); RETURN NEW;");
    store.execute("ALTER DATABASE " + store.database().name() + " SET log_min_messages = fatal");
    produceNumbers(T0, 0, 20_000);

    sink.load();

    assertNumbers(0, 20_000);
  }

  @Test
  void findsTheRowThatBreaksADeferredConstraint() {
    store.execute(
        "CREATE TABLE parent (id int PRIMARY KEY)",
        "INSERT INTO parent VALUES (0), (1)",
        "CREATE TABLE t (n int REFERENCES parent DEFERRABLE INITIALLY DEFERRED)");
    produce("{'n':0}", "{'n':9}", "{'n':1}");

    sink.tolerateErrors().load();

    assertNumbers(0, 2);
    assertOneDeadLetter("t-0@1", "column \"n\"");
  }

  @Test
  void keepsTheFirstOfTwoRowsWithOneKeyWhenTheirFieldsDiffer() {
    store.execute("CREATE TABLE t (n int PRIMARY KEY, q int DEFAULT 5)");
    produce("{'n':0,'q':1}", "{'n':1}", "{'n':1,'q':2}");

    sink.tolerateErrors().load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(0, 1), row(1, 5));
  }

  @Test
  void refusesAnUnloggedTableUnlessAtLeastOnceIsChosen() {
    store.execute("CREATE UNLOGGED TABLE t (n int)");
    produceNumbers(T0, 0, 3);

    assertThat(sink.loadUntilFailure()).contains("unlogged", "at_least_once");
    sink.set("delivery.guarantee", "at_least_once").load();

    assertNumbers(0, 3);
  }

  @ParameterizedTest
  @CsvSource({
    "int8,float8,7.0",
    "int4,int8,7",
    "int4,float4,7.0",
    "int8,text,7",
    "'numeric(9,0)','numeric(9,2)',7.00"
  })
  void encodesForAColumnsNewTypeAsSoonAsItIsAltered(String before, String after, String seven) {
    store.execute("CREATE TABLE t (v " + before + ")");
    produce("{'v':7}");
    TaskDriver task = sink.start().drain();

    store.execute("ALTER TABLE t ALTER v TYPE " + after);
    produce("{'v':7}");
    task.drain();

    assertThat(store.rows("t")).containsExactly(row(seven), row(seven));
  }

  @ParameterizedTest
  @CsvSource({"int2,int8,40000", "'numeric(9,0)','numeric(9,2)',0.25"})
  void storesAValueThatOnlyTheAlteredColumnCanHold(String before, String after, String value) {
    store.execute("CREATE TABLE t (v " + before + ")");
    produce("{}");
    TaskDriver task = sink.start().drain();

    store.execute("ALTER TABLE t ALTER v TYPE " + after);
    produce("{'v':" + value + "}");
    task.drain();

    assertThat(store.rows("t", "v")).hasSize(2).contains(row(value));
  }

  @Test
  void neverLoadsWrongBitsWhileAColumnIsAlteredBackAndForth() {
    createNumbersTable();
    produceNumbers(T0, 0, 30_000);
    TaskDriver task = sink.set("block.rows", 100).start();

    CompletableFuture<Void> load = inBackground(task::drain);
    while (!load.isDone()) {
      store.execute(
          "ALTER TABLE t ALTER n TYPE float8",
          "SELECT pg_sleep(0.03)",
          "ALTER TABLE t ALTER n TYPE int8",
          "SELECT pg_sleep(0.03)");
    }
    load.join();

    assertNumbers(0, 30_000);
  }

  @Test
  void takesALabelThatIsAddedToAnEnum() {
    store.execute("CREATE TABLE t (p phase)");
    produce("{'p':'new'}");
    TaskDriver task = sink.start().drain();

    store.execute("ALTER TYPE phase ADD VALUE 'later'");
    produce("{'p':'later'}");
    task.drain();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row("new"), row("later"));
  }

  @Test
  void followsColumnsThatAreDroppedOrGainADefault() {
    store.execute("CREATE TABLE t (gone int, n int, q int)");
    produce("{'n':0}");
    TaskDriver task = sink.start().drain();

    store.execute("ALTER TABLE t DROP gone");
    produce("{'n':1}");
    task.drain();
    store.execute("ALTER TABLE t ALTER q SET DEFAULT 5");
    produce("{'n':2}");
    task.drain();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(0, null), row(1, null), row(2, 5));
  }

  @Test
  void findsARefusedRowInFewStatements() {
    store.execute("CREATE TABLE t (n int CHECK (n >= 0))");
    countStatements();
    produceNumbers(T0, 0, 10_000);
    produce("{'n':-1}");
    produceNumbers(T0, 10_000, 20_000);

    sink.tolerateErrors().set("commit.interval.ms", 500).load();

    assertNumbers(0, 20_000);
    assertThat(statements()).isLessThan(200);
  }

  @Test
  void loadsManyPartitionsAndPollsInFewStatements() {
    createNumbersTable();
    countStatements();
    for (int i = 0; i < 64; i++) {
      produceNumbers(new TopicPartition("t", i), 2000L * i, 2000L * (i + 1));
    }

    sink.set("commit.rows", 64_000).set("commit.interval.ms", 1000).load();

    assertNumbers(0, 128_000);
    assertThat(statements()).isLessThan(50);
  }

  /** A sequence also counts the statements that are rolled back. */
  private void countStatements() {
    store.execute(
        "CREATE SEQUENCE statements",
        "CREATE FUNCTION tick() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM nextval('statements'); RETURN NULL; END $$",
        "CREATE TRIGGER tick BEFORE INSERT ON t EXECUTE FUNCTION tick()");
  }

  private long statements() {
    return Long.parseLong(store.values("SELECT last_value FROM statements WHERE is_called").get(0));
  }
}
