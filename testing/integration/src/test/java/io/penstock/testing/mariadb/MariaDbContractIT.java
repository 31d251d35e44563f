package io.penstock.testing.mariadb;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;

class MariaDbContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new MariaDbFixture();
  }
}
