package io.penstock.testing.jdbc;

import io.penstock.testing.crossstore.ChangeContract;
import io.penstock.testing.fixture.StoreFixture;

class SqliteChangesIT extends ChangeContract {
  @Override
  protected StoreFixture newFixture() {
    return new SqliteFixture();
  }
}
