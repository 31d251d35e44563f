package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.EvolutionContract;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EssentialsIfEmulated.class)
class ClickHouseEvolutionIT extends EvolutionContract {
  ClickHouseEvolutionIT() {
    super(new ClickHouseFixture());
    sink.set("partial.updates", false);
  }
}
