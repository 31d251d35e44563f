package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.cli.demo.cluster.ChildProcess;
import io.penstock.testing.TestStore;
import io.penstock.testing.contract.export.ExportedRecords;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.SqlFixture;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that have been read say nothing of the size of those to come. */
@LongOnly
class ExportMemoryIT extends CommandScenario {
  private static final int TINY_ROWS = 5000;

  @ParameterizedTest
  @CsvSource({"JDBC,TEXT", "JDBC,JSONB", "POSTGRES,TEXT", "MARIADB,LONGTEXT"})
  void exportsLargeRowsAfterManyTinyOnesIn256Megabytes(TestStore kind, String type) {
    int rows = TINY_ROWS + 1000;
    try (SqlFixture other = (SqlFixture) kind.newFixture()) {
      String pad =
          "CONCAT('\"', REPEAT('x', CASE WHEN id < %d THEN 1 ELSE 500000 END), '\"')"
              .formatted(TINY_ROWS);
      other.execute(
          "CREATE TABLE t (id BIGINT NOT NULL PRIMARY KEY, pad " + type + ")",
          "INSERT INTO t WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 99) SELECT id, %s FROM (SELECT 100 * a.n + b.n AS id FROM s a, s b) ids WHERE id < %d"
              .formatted(type.equals("JSONB") ? pad + "::jsonb" : pad, rows));

      try (ChildProcess export = start("-Xmx256m", exportFrom(other.settings()))) {
        export.awaitSuccess();
      }

      assertThat(ExportedRecords.ids(topic)).isEqualTo(LongStream.range(0, rows).boxed().toList());
    }
  }
}
