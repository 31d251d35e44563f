package io.penstock.testing.jdbc;

import io.penstock.testing.export.ExportContract;
import io.penstock.testing.fixture.ExportFixture;

class H2ExportContractIT extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new H2Fixture();
  }
}
