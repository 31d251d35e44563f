package io.penstock.testing.postgres;

import io.penstock.testing.crossstore.ChangeContract;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.PostgresServer;

class PostgresChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new PostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
