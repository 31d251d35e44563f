package io.penstock.testing.jdbc;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;

class H2ContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new H2Fixture();
  }
}
