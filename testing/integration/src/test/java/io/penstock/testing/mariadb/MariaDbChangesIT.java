package io.penstock.testing.mariadb;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ExportFixture;

class MariaDbChangesIT extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new MariaDbFixture();
  }
}
