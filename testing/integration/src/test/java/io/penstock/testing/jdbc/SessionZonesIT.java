package io.penstock.testing.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.fixture.SqlFixture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The session's zone, as each store that shares the standard's statement for it sets it. */
class SessionZonesIT {
  @ParameterizedTest
  @CsvSource({
    "POSTGRES,+05:30,19800",
    "POSTGRES,UTC-00:20,-1200",
    "POSTGRES,Asia/Tokyo,32400",
    "POSTGRES,-01:02:03,-3723",
    "JDBC,-01:02:03,-3723",
    "JDBC,Etc/GMT+5,-18000",
    "H2,-03:30,-12600",
    "H2,Asia/Tokyo,32400"
  })
  void reachesTheDefaultsOfColumns(TestStore kind, String zone, String offset) {
    MemoryLog log = new MemoryLog();
    log.append(new TopicPartition("t", 0), null, "{\"n\":1}".getBytes(UTF_8), null);
    try (SqlFixture store = (SqlFixture) kind.newFixture();
        DrivenSink sink = new DrivenSink("sink", log, store.settings())) {
      store.execute(
          "CREATE TABLE t (n int, east int DEFAULT EXTRACT(EPOCH FROM LOCALTIMESTAMP) - EXTRACT(EPOCH FROM CURRENT_TIMESTAMP))");

      sink.set("db.timezone", zone).load();

      assertThat(store.values("SELECT east FROM t")).containsExactly(offset);
    }
  }
}
