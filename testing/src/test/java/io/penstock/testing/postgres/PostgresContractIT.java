package io.penstock.testing.postgres;

import io.penstock.testing.PostgresServer;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.contract.StoreFixture;

class PostgresContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new PostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
