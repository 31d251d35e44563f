package io.penstock.testing.jdbc;

import io.penstock.testing.export.ExportContract;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.servers.PostgresServer;

class PlainPostgresExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
