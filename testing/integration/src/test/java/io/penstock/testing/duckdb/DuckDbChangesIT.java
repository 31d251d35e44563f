package io.penstock.testing.duckdb;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ExportFixture;

class DuckDbChangesIT extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new DuckDbFixture();
  }
}
