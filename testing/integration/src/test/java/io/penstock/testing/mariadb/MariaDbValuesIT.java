package io.penstock.testing.mariadb;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ValueCases;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Nothing is cut, coerced or skipped, whichever way the rows go. */
class MariaDbValuesIT {
  @Nested
  class InBulk extends Cases {
    InBulk() {
      super(true);
    }

    @Test
    void sendsManyBlocksInFewCommands() {
      createNumbersTable();
      produceNumbers(T0, 0, 5000);
      long commands = store.status("Com_stmt_execute");

      sink.set("block.rows", 10).set("commit.interval.ms", NEVER).set("commit.rows", 5000).load();

      assertThat(store.status("Com_stmt_execute") - commands).isBetween(1L, 50L);
      assertNumbers(0, 5000);
    }

    @Test
    void leavesNoStatementPreparedWhetherItsRowsPassOrNot() {
      store.execute("CREATE TABLE t (n BIGINT CHECK (n % 10 > 0))");
      produceNumbers(T0, 0, 200);
      long prepared = store.status("Prepared_stmt_count");

      sink.tolerateErrors().start().drain();

      assertThat(numbers("t")).hasSize(180);
      assertThat(store.status("Prepared_stmt_count") - prepared).isLessThan(10);
    }

    @Test
    void keepsADoubleOfHundredsOfDigits() {
      store.execute("CREATE TABLE t (d DOUBLE(255,0))");
      produce("{'d':" + BigInteger.TWO.pow(840) + "}");

      sink.load();

      assertThat(store.values("SELECT d = POW(2, 840) FROM t")).containsExactly("1");
    }

    @Test
    void loadsAServerThatPreparesNoStatements() {
      createNumbersTable();
      produceNumbers(T0, 0, 5);
      produceNumbers(T1, 5, 10);
      store.execute("SET GLOBAL max_prepared_stmt_count = 0");
      try {
        sink.startTask().assign(T0, T1).drain();
      } finally {
        store.execute("SET GLOBAL max_prepared_stmt_count = DEFAULT");
      }

      assertNumbers(0, 10);
    }

    @Test
    void loadsARowThatIsTooLongForACommandInItsTurn() {
      store.execute("CREATE TABLE t (id SERIAL, n BIGINT, pad LONGTEXT)");
      produce(
          "{'n':0,'pad':''}", "{'n':1,'pad':'" + "x".repeat(17 << 20) + "'}", "{'n':2,'pad':'x'}");

      sink.set("block.bytes", 1 << 26).load();

      assertThat(store.query("SELECT n, CRC32(pad) > 0, LENGTH(pad) FROM t ORDER BY id"))
          .containsExactly(row(0, 0, 0), row(1, 1, 17 << 20), row(2, 1, 1));
    }
  }

  @Nested
  class ByLoadData extends Cases {
    ByLoadData() {
      super(false);
    }

    @Test
    void streamsManyBlocksThroughFewStatements() {
      createNumbersTable();
      produceNumbers(T0, 0, 5000);
      long loads = store.status("Com_load");
      sink.set("block.rows", 10).set("commit.interval.ms", NEVER).set("commit.rows", 5000).load();
      assertNumbers(0, 5000);
      assertThat(store.status("Com_load") - loads).isBetween(1L, 50L);
    }

    @Test
    void goesOnInBatchesWhenLocalInfileIsTurnedOffMeanwhile() {
      createNumbersTable();
      produceNumbers(T0, 0, 10);
      TaskDriver task = sink.tolerateErrors().start().drain();
      store.execute("SET GLOBAL local_infile = OFF");
      produceNumbers(T0, 10, 20);
      task.drain();
      assertNumbers(0, 20);
    }
  }

  @Nested
  class WithLocalInfileOff extends Cases {
    WithLocalInfileOff() {
      super(false);
    }

    @BeforeEach
    void turnItOff() {
      store.execute("SET GLOBAL local_infile = OFF");
    }

    @Test
    void keepsEachCommandWithinTheServersPacketLimit() {
      store.execute("CREATE TABLE t (n BIGINT, pad LONGTEXT)");
      range(0, 20).forEach(n -> produce("{'n':" + n + ",'pad':'" + "x".repeat(1 << 20) + "'}"));
      produce("{'n':99,'pad':'" + "x".repeat(17 << 20) + "'}");
      sink.set("block.bytes", 1 << 26).tolerateErrors().load();
      assertNumbers(0, 20);
      assertOneDeadLetter("max_allowed_packet");
    }
  }

  abstract static class Cases extends SinkScenario<MariaDbFixture> {
    Cases(boolean inBulk) {
      super(new MariaDbFixture());
      sink.set("connection.url", store.database().url() + "&useBulkStmtsForInserts=" + inBulk);
    }

    @AfterEach
    void turnLocalInfileOn() {
      store.execute("SET GLOBAL local_infile = ON");
    }

    static Stream<ValueCases> types() {
      return Stream.of(
          new ValueCases("BIGINT UNSIGNED")
              .keeps("0", "18446744073709551610")
              .rejects("-6", "18446744073709551616"),
          new ValueCases("FLOAT(10,2)").rejects("1234567.89", "16777217"),
          new ValueCases("MEDIUMINT").keeps("-8388608").rejects("8388608"),
          new ValueCases("BIT(64)")
              .stores("18446744073709551615", "ffffffffffffffff")
              .rejects("-1"),
          new ValueCases("BIT(3)").stores("5", "05").rejects("8"),
          new ValueCases("DOUBLE(7,2)").stores("1.005", "1.01").rejects("100000"),
          new ValueCases("DECIMAL(5,2) UNSIGNED").keeps("1.50").rejects("-1"),
          new ValueCases("BINARY(2)").stores("'AP8='", "00ff").rejects("'AA=='", "'AAAA'"),
          new ValueCases("TINYBLOB").stores("'AP8='", "00ff").rejects("'" + "A".repeat(400) + "'"),
          new ValueCases("VARCHAR(3) CHARACTER SET latin1")
              .keepsText("åäö")
              .rejects("'語'", "'abc '"),
          new ValueCases("TEXT CHARACTER SET utf8mb3").keepsText("語").rejects("'🧪'"),
          new ValueCases("TINYTEXT CHARACTER SET utf8mb4")
              .keepsText("é".repeat(127))
              .rejects("'" + "é".repeat(127) + "  '"),
          new ValueCases("ENUM('2','1','a,b','c\\\\d')")
              .keepsText("1", "2", "a,b")
              .stores("'c\\\\d'", "c\\d")
              .rejects("'3'", "''"),
          new ValueCases("SET('a','b')").keepsText("a,b", "").rejects("'a,c'", "'3'"),
          new ValueCases("INET6").keepsText("2001:db8::1").rejects("'here'"),
          new ValueCases("DATE").rejects("'10000-01-01'", "'0000-00-00'", "'infinity'"),
          new ValueCases("TIMESTAMP(3) NULL")
              .keepsText("2024-11-03T08:30:00.007Z")
              .rejects("'1969-12-31T00:00:00Z'", "'2200-01-01T00:00:00Z'"));
    }

    @ParameterizedTest
    @MethodSource("types")
    void storesEachValueExactlyOrRejectsIt(ValueCases cases) {
      store.execute("CREATE TABLE t (id INT, v " + cases + ")");
      produce(cases.messages());
      sink.set("db.timezone", "America/Denver").tolerateErrors().load();
      cases.verify(store.rows("t"), sink.deadLetters());
    }

    @Test
    void takesBooleansAndNumbersInATinyintAndOnlyWholeYearsInAYear() {
      store.execute("CREATE TABLE t (f BOOLEAN, y YEAR)");
      produce("{'f':true,'y':2024}", "{'f':'false'}", "{'f':2}", "{'f':200}", "{'y':24}");
      sink.tolerateErrors().load();
      assertThat(store.query("SELECT f + 0, y + 0 FROM t"))
          .containsExactly(row(1, 2024), row(0, null), row(2, null));
      assertThat(sink.deadLetters().offsets()).containsExactly(3L, 4L);
    }

    @Test
    void createsAnUnsignedColumnForDebeziumsUnsignedLong() {
      Schema unsigned =
          SchemaBuilder.int64()
              .parameter("__debezium.source.column.type", "BIGINT UNSIGNED")
              .build();
      produce(new Struct(SchemaBuilder.struct().field("n", unsigned).build()).put("n", -6L));
      produce(
          new Struct(SchemaBuilder.struct().field("n", Schema.INT64_SCHEMA).build()).put("n", -6L));
      sink.takeConvertedValues()
          .set("auto.create", true)
          .set("block.rows", 1)
          .tolerateErrors()
          .load();
      assertThat(store.rows("t")).containsExactly(row("18446744073709551610"));
      assertThat(sink.deadLetters().offsets()).containsExactly(1L);
    }

    @Test
    void rejectsEveryRowThatTheServerWouldSkipOrCut() {
      store.execute("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(3) NOT NULL, n TINYINT)");
      produce(
          "{'id':1,'s':'ok','n':1}",
          "{'id':1,'s':'dup','n':1}",
          "{'id':2,'s':'toolong','n':1}",
          "{'id':3,'s':'x','n':900}",
          "{'id':4,'s':null,'n':1}");
      // More than the server's list of warnings holds, and all for the server to find.
      range(0, 70).forEach(n -> produce("{'id':1,'s':'dup'}", "{'id':" + (10 + n) + ",'s':'語'}"));
      sink.tolerateErrors().load();
      assertThat(store.rows("t")).containsExactly(row(1, "ok", 1));
      assertThat(sink.deadLetters().offsets()).isEqualTo(range(1, 145));
      assertThat(sink.deadLetters().reasons().get(0)).contains("column \"id\"", "Duplicate");
    }

    @Test
    void rejectsRowsThatAForeignKeyATriggerOrThePartitionsRefuse() {
      store.execute(
          "CREATE TABLE box (id BIGINT PRIMARY KEY) SELECT 0 AS id UNION SELECT 1 UNION SELECT 7",
          "CREATE TABLE t (n BIGINT, FOREIGN KEY (n) REFERENCES box (id))",
          "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW IF NEW.n = 7 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'unlucky'; END IF",
          "CREATE TABLE u (n BIGINT) PARTITION BY RANGE (n) (PARTITION p VALUES LESS THAN (5))");
      produce("{'n':0}", "{'n':5}", "{'n':7}", "{'n':1}");
      produce(new TopicPartition("u", 0), "{'n':500}", "{'n':4}");
      sink.tolerateErrors().load();
      assertNumbers(0, 2);
      assertThat(numbers("u")).containsExactly(4L);
      assertThat(sink.deadLetters().reasons())
          .hasSize(3)
          .anyMatch(r -> r.contains("unlucky"))
          .anyMatch(r -> r.contains("no partition"))
          .anyMatch(r -> r.contains("column \"n\"") && r.contains("foreign key"));
    }

    @Test
    void runsTriggersAndDefaultsForEveryRow() {
      store.execute(
          "CREATE TABLE t (n BIGINT, twice BIGINT DEFAULT (2 * n), odd BIGINT)",
          "CREATE TABLE seen (n BIGINT)",
          "CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW INSERT INTO seen VALUES (10 + NEW.n)",
          "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW BEGIN INSERT INTO seen VALUES (NEW.n); IF NEW.n = 1 THEN SET NEW.odd = 1; END IF; END");
      produceNumbers(T0, 0, 3);

      sink.load();

      assertThat(store.rows("t")).containsExactly(row(0, 0, null), row(1, 2, 1), row(2, 4, null));
      assertThat(numbers("seen")).containsExactly(0L, 1L, 2L, 10L, 11L, 12L);
    }

    @Test
    void keepsBackslashesSeparatorsAndBytesAsTheyAre() {
      store.execute("CREATE TABLE t (s TEXT CHARACTER SET utf8mb4, b VARBINARY(8), f BIT(1))");
      List<String> texts =
          List.of(
              "\uFEFFa", "\\", "\\N", "\t\n\r", "🧪", "", "'); -- {fn ?}", "\\'", "\0", "\u001a");
      for (String text : texts) {
        produceVerbatim("{\"s\":" + new TextNode(text) + ",\"b\":\"AAkKXP8=\",\"f\":false}");
      }
      sink.load();
      assertThat(store.rows("t"))
          .isEqualTo(texts.stream().map(text -> row(text, "00090a5cff", false)).toList());
    }

    @Test
    void tellsAnEmptyTextFromNullInATableOfOneColumn() {
      store.execute("CREATE TABLE t (s TEXT)");
      produce("{'s':''}", "{'s':null}", "{'s':''}");
      sink.load();
      assertThat(store.values("SELECT s FROM t")).containsExactly("", null, "");
    }

    @Test
    void keepsAnIdOfZeroAndCountsOnlyForAMissingOne() {
      store.execute("CREATE TABLE t (n BIGINT AUTO_INCREMENT PRIMARY KEY, s TEXT)");
      produce("{'n':0}", "{'s':'a'}");
      sink.load();
      assertThat(numbers("t")).hasSize(2).startsWith(0L);
    }

    @Test
    void runsDefaultsInTheConfiguredZone() {
      store.execute("CREATE TABLE t (n BIGINT, at DATETIME DEFAULT CURRENT_TIMESTAMP)");
      produceNumbers(T0, 0, 1);
      sink.set("db.timezone", "-05:00").load();
      assertThat(
              store.values("SELECT ROUND(TIMESTAMPDIFF(MINUTE, at, UTC_TIMESTAMP()) / 60) FROM t"))
          .containsExactly("5");
    }
  }
}
