package io.penstock.testing.clickhouse;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EssentialsIfEmulated.class)
class ClickHouseContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new ClickHouseFixture();
  }
}
