package io.penstock.testing.jdbc;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.servers.PostgresServer;

class PlainPostgresExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
