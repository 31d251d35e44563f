package io.penstock.testing.postgres;

import io.penstock.testing.PostgresServer;
import io.penstock.testing.contract.ChangeContract;
import io.penstock.testing.contract.StoreFixture;

class PostgresChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new PostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
