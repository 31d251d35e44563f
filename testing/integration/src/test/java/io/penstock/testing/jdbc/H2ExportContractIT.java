package io.penstock.testing.jdbc;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;

class H2ExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new H2Fixture();
  }
}
