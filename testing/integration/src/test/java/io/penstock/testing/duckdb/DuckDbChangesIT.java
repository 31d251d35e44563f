package io.penstock.testing.duckdb;

import io.penstock.testing.crossstore.ChangeContract;
import io.penstock.testing.fixture.StoreFixture;

class DuckDbChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new DuckDbFixture();
  }
}
