package io.penstock.stores.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewLookupsTest {
  private static final Set<String> OWN = Set.of("n", "at", "day of sale", "tags");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT since AS at FROM (SELECT at AS since FROM db.t)",
        "WITH 1 AS one SELECT tag AS at FROM db.t ARRAY JOIN tags AS tag",
        "SELECT f(x, ' JOIN ') AS at FROM db.t WHERE n IN (1, 2)",
        "SELECT n, at, name FROM db.t LEFT JOIN db.d USING (n)",
        "SELECT * FROM db.t LEFT JOIN db.d USING (n)",
        "SELECT e.*, d.name FROM db.t AS e LEFT JOIN db.d AS d USING (n)",
        "SELECT n, name FROM (SELECT n, name FROM db.t CROSS JOIN db.d)",
        "WITH c AS (SELECT since FROM db.t) SELECT since AS at FROM c",
        "SELECT since AS at FROM db.t UNION ALL SELECT until AS at FROM db.t",
        "SELECT e.at, d.name FROM db.t AS e INNER JOIN db.d AS d ON e.n = d.n",
        "SELECT toDate(t.at, 'UTC') AS at FROM db.t, db.d",
        "SELECT `day of sale` + 1.5 AS day, if(day IS NULL, 0, day) AS at FROM db.t CROSS JOIN db.d",
        "SELECT toDate(at) AS at FROM db.t LEFT JOIN (SELECT n FROM db.d) AS d USING (n)",
        "SELECT at FROM db.t WHERE n IN (SELECT n FROM db.d)"
      })
  void tracesAResultToTheFeedingTable(String select) {
    assertThat(new ViewLookups(select, OWN).mayLookUp("at")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT since AS at FROM db.t LEFT JOIN db.d USING (n)",
        "SELECT d.at FROM db.t LEFT JOIN db.d AS d USING (n)",
        "SELECT d.* FROM db.t LEFT JOIN db.d AS d USING (n)",
        "SELECT d.at AS at FROM db.t AS e, db.d AS d",
        "SELECT t.at AS at FROM db.t AS e CROSS JOIN db.d AS t",
        "SELECT d.n AS n, toDate(n) AS at FROM db.t CROSS JOIN db.d",
        "SELECT f(d.since AS n), toDate(n) AS at FROM db.t CROSS JOIN db.d",
        "SELECT * REPLACE since AS at FROM db.t CROSS JOIN db.d",
        "SELECT n IN (db.ids) AS at FROM db.t",
        "SELECT n IN (`my-db`.ids) AS at FROM db.t",
        "SELECT (SELECT max(at) FROM db.t) AS at FROM db.t",
        "SELECT COLUMNS('a.') FROM db.t CROSS JOIN db.d",
        "SELECT at FROM db.t FULL OUTER JOIN db.d USING (at)",
        "SELECT d.since AS at FROM (SELECT n FROM db.t WHERE n > 0) AS e, db.d AS d",
        "SELECT (SELECT max(at) FROM db.d) AS at FROM db.t",
        "WITH (SELECT max(at) FROM db.d) AS at SELECT at FROM db.t",
        "SELECT at FROM (SELECT d.at AS at FROM db.t CROSS JOIN db.d)",
        "SELECT at FROM db.t UNION ALL SELECT at FROM db.d"
      })
  void doubtsAResultThatItCannotTrace(String select) {
    assertThat(new ViewLookups(select, OWN).mayLookUp("at")).isTrue();
  }
}
