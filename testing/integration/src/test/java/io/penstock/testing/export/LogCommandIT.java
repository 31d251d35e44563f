package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What {@code penstock export --log} makes of each kind of change. */
class LogCommandIT extends LogScenario {
  @Test
  void exportsTheRowsAndThenEachChangeOnce() {
    store.execute("CREATE TABLE t (id int PRIMARY KEY, v text)", "INSERT INTO t VALUES (1, 'a')");
    assertThat(exported()).containsExactly("r {id:1,v:a}");

    store.execute(
        "INSERT INTO t VALUES (2, 'b')",
        "UPDATE t SET v = 'c' WHERE id = 1",
        "UPDATE t SET id = 3 WHERE id = 2",
        "DELETE FROM t WHERE id = 1",
        "TRUNCATE t");

    assertThat(exported())
        .containsExactly(
            "c {id:2,v:b}",
            "u {id:1,v:c}",
            "d {id:2,v:null}",
            "tombstone {id:2}",
            "c {id:3,v:b}",
            "d {id:1,v:null}",
            "tombstone {id:1}",
            "t");
    assertThat(exported()).isEmpty();
  }
}
