package io.penstock.testing.jdbc;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.servers.PostgresServer;

class PlainPostgresChangesIT extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
