package io.penstock.testing.clickhouse;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;

class ClickHouseExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new ClickHouseFixture();
  }
}
