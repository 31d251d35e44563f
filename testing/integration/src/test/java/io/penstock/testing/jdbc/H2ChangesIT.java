package io.penstock.testing.jdbc;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ExportFixture;

class H2ChangesIT extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new H2Fixture();
  }
}
