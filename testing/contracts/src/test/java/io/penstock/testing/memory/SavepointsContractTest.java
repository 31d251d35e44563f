package io.penstock.testing.memory;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.ExportFixture;

class SavepointsContractTest extends StoreContract {
  @Override
  protected ExportFixture newFixture() {
    return new MemoryFixture(CommitProtocol.SAVEPOINTS);
  }
}
