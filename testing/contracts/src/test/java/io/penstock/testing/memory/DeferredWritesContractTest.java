package io.penstock.testing.memory;

import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.ExportFixture;

class DeferredWritesContractTest extends StoreContract {
  @Override
  protected ExportFixture newFixture() {
    return new MemoryFixture(CommitProtocol.DEFERRED_WRITES);
  }
}
