package io.penstock.testing.duckdb;

import io.penstock.testing.export.ExportContract;
import io.penstock.testing.fixture.ExportFixture;

class DuckDbExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new DuckDbFixture();
  }
}
