package io.penstock.testing.clickhouse;

import io.penstock.testing.export.ExportContract;
import io.penstock.testing.fixture.ExportFixture;

class ClickHouseExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new ClickHouseFixture();
  }
}
