package io.penstock.testing.jdbc;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;

class SqliteExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new SqliteFixture();
  }
}
