package io.penstock.testing.jdbc;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.PostgresServer;

class PlainPostgresContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
