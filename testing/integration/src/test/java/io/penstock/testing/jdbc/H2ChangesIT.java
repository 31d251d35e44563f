package io.penstock.testing.jdbc;

import io.penstock.testing.crossstore.ChangeContract;
import io.penstock.testing.fixture.StoreFixture;

class H2ChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new H2Fixture();
  }
}
