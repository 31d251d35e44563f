package io.penstock.testing.iceberg;

import io.penstock.testing.contract.EvolutionContract;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;
import org.junit.jupiter.api.Nested;

class IcebergContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return IcebergFixture.embedded();
  }

  @Nested
  class Evolution extends EvolutionContract {
    Evolution() {
      super(newFixture());
    }
  }
}
