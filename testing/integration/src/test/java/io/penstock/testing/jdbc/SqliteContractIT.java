package io.penstock.testing.jdbc;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;

class SqliteContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new SqliteFixture();
  }
}
