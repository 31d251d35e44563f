package io.penstock.testing.mariadb;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;

class MariaDbExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new MariaDbFixture();
  }
}
