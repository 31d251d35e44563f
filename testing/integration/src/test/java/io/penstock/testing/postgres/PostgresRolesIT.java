package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Await;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.TcpProxy;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loading as a role that owns nothing. */
class PostgresRolesIT extends PostgresScenario {
  private final PostgresDatabase role = store.newRole();

  @BeforeEach
  void connectAsTheRole() {
    store.execute("CREATE TABLE t (n int, extra inet)");
    sink.set(role.settings());
  }

  @ParameterizedTest
  @ValueSource(strings = {"penstock_offsets", "state.offsets"})
  void loadsOnceTheStatementsThatValidationPrintsHaveRun(String offsetsTable) {
    store.execute("CREATE SCHEMA state", grant("INSERT"));
    sink.set("offsets.table", offsetsTable);

    runTheAdvice();
    produceNumbers(T0, 0, 10);
    sink.load();
    sink.alterOffset(T0, 5);
    store.emptyTable("t");
    sink.load();

    assertNumbers(5, 10);
  }

  @Test
  void printsTheGrantForAStateTableThatExists() {
    store.execute(grant("INSERT"));
    produceNumbers(T0, 0, 1);
    sink.set(store.settings()).load();
    sink.set(role.settings());

    assertThat(sink.validate().get("offsets.table")).doesNotContain("CREATE");
    runTheAdvice();
    produceNumbers(T0, 1, 2);
    sink.load();

    assertNumbers(0, 2);
  }

  @Test
  void needsNothingButInsertForAtLeastOnce() {
    store.execute(
        "ALTER TABLE t ALTER extra TYPE text",
        grant("INSERT"),
        "REVOKE TEMPORARY ON DATABASE " + role.name() + " FROM PUBLIC");
    produce("{'n':0,'extra':'192.0.2.1'}", "{'n':1}");

    assertThat(sink.set("delivery.guarantee", "at_least_once").validate()).isEmpty();
    sink.load();

    assertNumbers(0, 2);
  }

  @Test
  void loadsWithAGrantOnSomeColumns() {
    store.execute(grant("INSERT (n)"));
    runTheAdvice();
    produceNumbers(T0, 0, 2);

    sink.load();

    assertNumbers(0, 2);
  }

  @Test
  void obeysRowLevelSecurity() {
    store.execute(
        grant("INSERT"),
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY small ON t FOR INSERT WITH CHECK (n < 5)");
    runTheAdvice();
    produce("{'n':0}", "{'n':9}", "{'n':1}");

    sink.tolerateErrors().load();

    assertNumbers(0, 2);
    assertOneDeadLetter("t-0@1", "row-level security");
  }

  @Test
  void followsRowLevelSecurityThatIsEnabledWhileItRuns() {
    store.execute(grant("INSERT"));
    runTheAdvice();
    produceNumbers(T0, 0, 1);
    TaskDriver task = sink.start().drain();

    store.execute(
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY every ON t FOR INSERT WITH CHECK (true)");
    produceNumbers(T0, 1, 2);
    task.drain();

    assertNumbers(0, 2);
  }

  @Test
  void rejectsNothingWhenInsertIsRevoked() {
    store.execute(grant("INSERT"));
    runTheAdvice();
    produceNumbers(T0, 0, 5);
    TaskDriver task = sink.tolerateErrors().start().drain();

    store.execute("REVOKE INSERT ON t FROM " + role.user());
    produceNumbers(T0, 5, 10);
    assertThat(task.awaitFailure()).contains("permission denied");
    store.execute(grant("INSERT"));
    sink.load();

    assertNumbers(0, 10);
    assertThat(sink.deadLetters().all()).isEmpty();
  }

  @Test
  void endsTheBackendOfAWriterThatIsFrozenInsideCopy() {
    store.execute(grant("INSERT"), "ALTER TABLE t ADD PRIMARY KEY (n)");
    runTheAdvice();
    produceNumbers(T0, 0, 20_000);
    try (TcpProxy proxy = new TcpProxy(role.host(), role.port())) {
      TaskDriver frozen =
          sink.set(role.at(proxy.host(), proxy.port()).settings())
              .set("commit.interval.ms", NEVER)
              .set("block.rows", 1000)
              .start();
      frozen.deliver(19_500);
      Await.until(
          "it holds keys inside COPY",
          () ->
              store.sinkBackendHas(
                  "state = 'active' AND query LIKE '%COPY%' AND backend_xid IS NOT NULL"));
      proxy.stall();

      sink.set(role.settings()).set("commit.interval.ms", 10).load();
      assertNumbers(0, 20_000);

      proxy.heal();
      frozen.drain().stop();
    }
    assertNumbers(0, 20_000);
  }

  private String grant(String privilege) {
    return "GRANT " + privilege + " ON t TO " + role.user();
  }

  private void runTheAdvice() {
    Map<String, String> errors = sink.validate();
    assertThat(errors).containsOnlyKeys("offsets.table");
    store.execute(errors.get("offsets.table").replaceFirst("(?s).*?(CREATE TABLE|GRANT)", "$1"));
    assertThat(sink.validate()).isEmpty();
  }
}
