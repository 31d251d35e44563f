package io.penstock.testing.mariadb;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.export.ExportScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's own types and orders, exported. */
class MariaDbExportIT extends ExportScenario<MariaDbFixture> {
  MariaDbExportIT() {
    super(new MariaDbFixture());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void exportsEveryNumberAndTimeExactly(boolean asQuery) {
    store.execute(
        "CREATE TABLE t (u INT UNSIGNED, f TINYINT(1), big BIGINT UNSIGNED, d DECIMAL(12,2), r FLOAT, bits BIT(64), y YEAR,"
            + " z INT(5) ZEROFILL, span TIME(3), at TIMESTAMP(6), s SET('a','b'), ip INET6, j JSON, p POINT)",
        "INSERT INTO t VALUES (4000000000, 2, 18446744073709551610, 19.99, 1.2345678, 18446744073709551615, 2024,"
            + " 7, '-838:59:58.5', '2024-11-03 08:30:00.000042', 'a,b', '::1', '{\"k\":[1]}', POINT(0, 0))");
    if (asQuery) {
      source.query("SELECT * FROM t");
    }
    source.set("db.timezone", "America/Denver").start().awaitExactly(1);
    assertThat(json())
        .containsExactly(
            "{'u':4000000000,'f':2,'big':18446744073709551610,'d':19.99,'r':1.2345678,'bits':18446744073709551615,'y':2024,"
                + "'z':7,'span':'-838:59:58.5','at':'2024-11-03T08:30:00.000042Z','s':'a,b','ip':'::1','j':{'k':[1]},"
                + "'p':'AAAAAAEBAAAAAAAAAAAAAAAAAAAAAAAAAA=='}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "ENUM('z','m','a') | ELT(1 + seq % 3, 'z', 'm', 'a')",
        "SET('z','m','a') | ELT(1 + seq % 3, 'z', 'm', 'a')",
        "VARCHAR(9) COLLATE latin1_swedish_ci | ELT(1 + seq % 4, 'a', 'B', 'Å', 'z')",
        "BIGINT UNSIGNED | 18446744073709551600 + seq % 7",
        "BIT(9) | 250 + seq % 9",
        "TIMESTAMP(6) | FROM_UNIXTIME(1730620000 + 900 * (seq % 9))",
        "UUID | CONCAT(LPAD(999 - seq, 8, '0'), '-0000-', 1 + seq % 7, '000-8000-', LPAD(seq, 12, '0'))"
      })
  void splitsAndResumesInTheServersOwnOrder(String type, String value) {
    store.execute(
        "CREATE TABLE t (id BIGINT, k " + type + ", PRIMARY KEY (k, id))",
        "INSERT INTO t SELECT seq, " + value + " FROM seq_0_to_299");
    source.set("db.timezone", "America/Denver").set("split.ranges", 5).crashAt(130);
    source.start().awaitExactly(300);
    assertIds(0, 300);
  }

  @Test
  void stopsAtAZeroDateAndNamesTheRemedy() {
    store.execute("CREATE TABLE t (d DATE)", "INSERT INTO t VALUES ('0000-00-00')");
    assertThat(source.set("errors.log.include.messages", true).runUntilFailure())
        .contains("column \"d\"", "0000-00-00", "casts the column to text");
    source.query("SELECT CAST(d AS CHAR) AS d FROM t").start().awaitExactly(1);
    assertThat(json()).containsExactly("{'d':'0000-00-00'}");
  }
}
