package io.penstock.testing.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.benchmarks.Destination;
import io.penstock.benchmarks.Scenario.Role;
import io.penstock.benchmarks.store.PostgresEvents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The benchmark must not credit a load whose result is wrong. */
class ResultCheckIT {
  private static final PostgresEvents EVENTS = new PostgresEvents(1000);
  private static final String DROP_MILLISECONDS =
      "UPDATE events SET created_at = date_trunc('second', created_at)";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DELETE FROM events WHERE id = 5                           | 999 rows instead of 1000
          INSERT INTO events SELECT * FROM events WHERE id = 5      | 1001 rows instead of 1000
          UPDATE events SET amount = amount + 0.01 WHERE id = 5     | wrong values in amount
          UPDATE events SET campaign = '' WHERE campaign IS NULL    | wrong values in campaign
          UPDATE events SET id = 3 - id WHERE id IN (1, 2)          | session_id
          UPDATE events SET created_at = created_at + '1 hour'      | the seconds of created_at
          """)
  void refusesDamage(String damage, String complaint) {
    assertThatThrownBy(loaded(Role.PEER, damage)::check).hasMessageContaining(complaint);
  }

  @Test
  void onlyAPeerMayLoseMilliseconds() {
    assertThat(loaded(Role.PEER, DROP_MILLISECONDS).check())
        .containsExactly("lost the milliseconds of created_at");
    assertThatThrownBy(loaded(Role.PENSTOCK, DROP_MILLISECONDS)::check)
        .hasMessageContaining("wrong values in created_at");
  }

  private static Destination loaded(Role loader, String damage) {
    Destination table = EVENTS.emptyTable(1, loader);
    EVENTS.copyFiles().sendTo(PostgresEvents.TABLE).join();
    EVENTS.database().execute(damage);
    return table;
  }
}
