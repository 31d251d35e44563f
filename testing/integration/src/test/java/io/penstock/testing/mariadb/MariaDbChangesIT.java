package io.penstock.testing.mariadb;

import io.penstock.testing.crossstore.ChangeContract;
import io.penstock.testing.fixture.StoreFixture;

class MariaDbChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new MariaDbFixture();
  }
}
