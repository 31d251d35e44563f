package io.penstock.testing.postgres;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.servers.PostgresServer;

class PostgresExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new PostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
