package io.penstock.testing.postgres;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.PostgresServer;

class PostgresContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new PostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
