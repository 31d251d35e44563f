package io.penstock.testing.postgres;

import io.penstock.testing.PostgresServer;
import io.penstock.testing.contract.ExportFixture;
import io.penstock.testing.export.ExportContract;

class PostgresExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new PostgresFixture(PostgresServer.shared().emptiedDatabase());
  }
}
