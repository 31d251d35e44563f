package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;

class ClickHouseContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new ClickHouseFixture();
  }
}
