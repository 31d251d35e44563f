package io.penstock.testing.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.row.Row;
import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSource;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.postgres.PostgresFixture;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Exports of rows that are large. */
class WideRowsIT {
  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "JDBC", "MARIADB"})
  void fetchesFewAtATime(TestStore kind) {
    try (SqlFixture store = (SqlFixture) kind.newFixture()) {
      Map<String, String> settings = new HashMap<>(store.settings());
      settings.putAll(
          Map.of(
              "query",
              "WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 300) SELECT repeat('x', 500000) AS pad FROM s",
              "topic",
              "t",
              "value.format",
              "json"));
      ExportJob job = new ExportJob(new Settings(ExportSettings.definition(), settings));
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      Row row = new Row();
      row.ensureSlots(1);
      try (Unloader unloader = job.connect()) {
        Relation relation = unloader.describe(job.feeds().get(0).selection());
        long before = threads.getCurrentThreadAllocatedBytes();
        RowStream rows =
            unloader.read(
                relation,
                new Scan(
                    List.of("pad"),
                    List.of(),
                    List.of(),
                    Scan.Span.between(List.of(), List.of()),
                    new Scan.All(false)));
        IntStream.range(0, 20).forEach(i -> assertThat(rows.next(row)).isTrue());

        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
            .as("bytes allocated for 10 of 150 MB")
            .isLessThan(80 << 20);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "json|repeat(chr(1), 300)",
        "json|repeat(chr(120), 2000)",
        "connect|repeat(chr(120), 2000)"
      })
  void stopsAtARowAboveTheLimitAndNamesIt(String format, String large) {
    try (PostgresFixture store = new PostgresFixture();
        DrivenSource source = new DrivenSource(store.database().settings())) {
      store.execute(
          "CREATE TABLE t (id int PRIMARY KEY, pad text)",
          "INSERT INTO t VALUES (1, ''), (7, " + large + ")");

      assertThat(source.set("value.format", format).set("record.max.bytes", 1000).runUntilFailure())
          .contains("[id] = [hidden]");
      assertThat(source.set("errors.log.include.messages", true).runUntilFailure())
          .contains("[id] = [7]", "record.max.bytes allows (1000)", "fields.whitelist");
      source.set("record.max.bytes", 3000).start().awaitExactly(2);
    }
  }
}
