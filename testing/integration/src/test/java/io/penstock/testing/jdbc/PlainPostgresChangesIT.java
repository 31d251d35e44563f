package io.penstock.testing.jdbc;

import io.penstock.testing.crossstore.ChangeContract;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.PostgresServer;

class PlainPostgresChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
