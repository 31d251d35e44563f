package io.penstock.testing.jdbc;

import io.penstock.testing.PostgresServer;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.contract.StoreFixture;

class PlainPostgresContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
