package io.penstock.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The native store checks enums and citext itself, so it can fold rows that have them. */
class PostgresScreeningIT extends ScreeningScenario {
  @ParameterizedTest
  @CsvSource({
    "text, varchar(9)",
    "bigint, int",
    "citext, citext",
    "mood, mood",
    "char(3), char(3)"
  })
  void stillFoldsWhereAQueryComparesAsTheKeysDo(String parentType, String childType) {
    store.execute(
        "CREATE EXTENSION citext",
        "CREATE TYPE mood AS ENUM ('1')",
        "CREATE TABLE parent (code " + parentType + " PRIMARY KEY)",
        "INSERT INTO parent VALUES ('1')",
        "CREATE TABLE t (id int PRIMARY KEY, v " + childType + " UNIQUE REFERENCES parent)");

    loadWithMore("{'id':1,'v':'1'}");

    // Each version of the row would have taken a place in the page.
    assertThat(store.values("SELECT ctid::text FROM t")).containsExactly("(0,1)");
  }

  @Test
  void stillFoldsUnderIndexesThatCannotRaiseAnError() {
    store.execute(
        "CREATE TYPE mood AS ENUM ('calm')",
        "CREATE TABLE t (id bigint PRIMARY KEY, v varchar(9) UNIQUE, u uuid UNIQUE, m mood, doc jsonb)",
        "CREATE INDEX ON t (lower(v), (doc ->> 'kind'), coalesce(v, ''))",
        "CREATE INDEX ON t (v) WHERE u IS NULL AND m = 'calm' AND id > 0 AND v IN ('a', 'b')");

    loadWithMore("{'id':1,'v':'#','u':null,'m':'calm','doc':null}");

    assertThat(store.values("SELECT ctid::text || v FROM t")).containsExactly("(0,1)159");
  }
}
