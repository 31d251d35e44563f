package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.MappingContract;

class ClickHouseMappingIT extends MappingContract {
  ClickHouseMappingIT() {
    super(new ClickHouseFixture());
  }
}
