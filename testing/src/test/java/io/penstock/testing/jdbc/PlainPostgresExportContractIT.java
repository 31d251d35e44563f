package io.penstock.testing.jdbc;

import io.penstock.testing.PostgresServer;
import io.penstock.testing.contract.ExportFixture;
import io.penstock.testing.export.ExportContract;

class PlainPostgresExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new PlainPostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
