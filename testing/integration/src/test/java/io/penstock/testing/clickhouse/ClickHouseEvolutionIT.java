package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.EvolutionContract;

class ClickHouseEvolutionIT extends EvolutionContract {
  ClickHouseEvolutionIT() {
    super(new ClickHouseFixture());
    sink.set("partial.updates", false);
  }
}
