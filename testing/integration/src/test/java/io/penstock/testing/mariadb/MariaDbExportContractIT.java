package io.penstock.testing.mariadb;

import io.penstock.testing.export.ExportContract;
import io.penstock.testing.fixture.ExportFixture;

class MariaDbExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new MariaDbFixture();
  }
}
