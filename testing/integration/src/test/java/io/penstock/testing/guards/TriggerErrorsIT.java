package io.penstock.testing.guards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.SqlFixture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever its code, a trigger's error rejects the rows that cause it, unless all rows do. */
class TriggerErrorsIT {
  private static final String ERRORS =
      """
      POSTGRES|insert|RAISE SQLSTATE 'U0001'
      POSTGRES|upsert|RAISE SQLSTATE 'U0001'
      POSTGRES|insert|SELECT 1 INTO STRICT NEW.v WHERE false
      POSTGRES|upsert|NEW.v = (SELECT generate_series(1, 2))
      POSTGRES|insert|RAISE SQLSTATE '42501'
      POSTGRES|upsert|PERFORM FROM absent
      POSTGRES|insert|PERFORM to_tsquery('a b')
      JDBC|insert|RAISE SQLSTATE 'U0001'
      JDBC|upsert|RAISE SQLSTATE 'P0002'
      JDBC|insert|PERFORM FROM absent
      MARIADB|insert|SIGNAL SQLSTATE 'U0001' SET MYSQL_ERRNO = 30001
      MARIADB|upsert|SET NEW.v = (SELECT 1 UNION SELECT 2)
      MARIADB|insert|DELETE FROM absent
      SQLITE|insert|json('{' -> 1)
      """;

  private final MemoryLog log = new MemoryLog();
  private SqlFixture store;
  private DrivenSink sink;

  @AfterEach
  void close() {
    sink.close();
    store.close();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = ERRORS)
  void rejectsJustTheRowsThatRaiseIt(TestStore kind, String mode, String raising) {
    prepare(kind, mode, "NEW.n IN (0, 1, 2, 7)", raising, 10);

    sink.load();

    assertThat(sink.deadLetters().offsets()).containsExactly(0L, 1L, 2L, 7L);
    assertThat(store.values("SELECT n FROM t ORDER BY n"))
        .containsExactly("3", "4", "5", "6", "8", "9");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = ERRORS)
  void rejectsNothingIfEveryRowRaisesIt(TestStore kind, String mode, String raising) {
    prepare(kind, mode, "NEW.n >= 0", raising, 10);

    assertThat(sink.loadUntilFailure()).contains("offset 0)", "table t");

    assertThat(sink.deadLetters().all()).isEmpty();
    assertThat(store.rows("t")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"POSTGRES|RAISE SQLSTATE 'U0001'", "MARIADB|SET NEW.v = (SELECT 1 UNION SELECT 2)"})
  void rejectsALoneRowIfTheCodeSpeaksOfData(TestStore kind, String raising) {
    prepare(kind, "insert", "NEW.n = 0", raising, 1);

    sink.load();

    assertThat(sink.deadLetters().offsets()).containsExactly(0L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {"JDBC|RAISE SQLSTATE '40001'", "MARIADB|SIGNAL SQLSTATE '40001'"})
  void rejectsNothingIfTheCodeAsksForARetry(TestStore kind, String raising) {
    prepare(kind, "insert", "NEW.n = 7", raising, 10);

    assertThat(sink.loadUntilFailure()).contains("max.retries");

    assertThat(sink.deadLetters().all()).isEmpty();
  }

  private void prepare(TestStore kind, String mode, String condition, String raising, int records) {
    store = (SqlFixture) kind.newFixture();
    sink =
        new DrivenSink("sink", log, store.settings())
            .tolerateErrors()
            .set("max.retries", 0)
            .set("insert.mode", mode);
    store.execute("CREATE TABLE t (n int PRIMARY KEY, v int)");
    String trigger = "CREATE TRIGGER vet BEFORE INSERT ON t FOR EACH ROW ";
    String check = "IF " + condition + " THEN " + raising + "; END IF";
    store.execute(
        switch (kind) {
          case MARIADB -> trigger + check;
          case SQLITE -> trigger + "WHEN " + condition + " BEGIN SELECT " + raising + "; END";
          default ->
              "CREATE FUNCTION vet() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
                  + check
                  + "; RETURN NEW; END $$; "
                  + trigger
                  + "EXECUTE FUNCTION vet()";
        });
    for (int n = 0; n < records; n++) {
      log.append(new TopicPartition("t", 0), null, ("{\"n\":" + n + "}").getBytes(UTF_8), null);
    }
  }
}
