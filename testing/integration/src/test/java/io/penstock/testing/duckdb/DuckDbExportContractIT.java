package io.penstock.testing.duckdb;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;

class DuckDbExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new DuckDbFixture();
  }
}
