package io.penstock.testing.jdbc;

import io.penstock.testing.contract.export.ExportScenario;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Unlike other databases, SQLite lets many rows have null in a primary key. */
class SqliteNullKeysIT extends ExportScenario<SqliteFixture> {
  SqliteNullKeysIT() {
    super(new SqliteFixture());
  }

  @Test
  void resumesAmongRowsWhoseKeyIsNull() {
    store.execute("CREATE TABLE t (k TEXT PRIMARY KEY, id BIGINT)");
    IntStream.range(0, 20).forEach(id -> store.execute("INSERT INTO t VALUES (NULL, " + id + ")"));

    source.crashAt(10);
    source.start().awaitExactly(20);

    assertIds(0, 20);
  }
}
