package io.penstock.testing.mariadb;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;

/** The way that MySQL and older MariaDB servers are loaded. */
class LoadDataContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new MariaDbFixture().withoutBulkProtocol();
  }
}
