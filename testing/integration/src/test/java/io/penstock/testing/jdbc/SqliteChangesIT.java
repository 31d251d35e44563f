package io.penstock.testing.jdbc;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ExportFixture;

class SqliteChangesIT extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new SqliteFixture();
  }
}
