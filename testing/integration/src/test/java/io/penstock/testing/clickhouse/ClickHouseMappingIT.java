package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.EngineOnly;
import io.penstock.testing.contract.MappingContract;

@EngineOnly
class ClickHouseMappingIT extends MappingContract {
  ClickHouseMappingIT() {
    super(new ClickHouseFixture());
  }
}
