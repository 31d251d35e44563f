package io.penstock.testing.duckdb;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;

class DuckDbContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new DuckDbFixture();
  }
}
