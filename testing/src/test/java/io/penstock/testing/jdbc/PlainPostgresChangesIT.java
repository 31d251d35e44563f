package io.penstock.testing.jdbc;

import io.penstock.testing.PostgresServer;
import io.penstock.testing.contract.ChangeContract;
import io.penstock.testing.contract.StoreFixture;

class PlainPostgresChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
