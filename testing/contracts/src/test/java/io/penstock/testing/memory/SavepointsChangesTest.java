package io.penstock.testing.memory;

import io.penstock.testing.contract.change.ChangeContract;
import io.penstock.testing.fixture.ExportFixture;

class SavepointsChangesTest extends ChangeContract {
  @Override
  protected ExportFixture newFixture() {
    return new MemoryFixture(CommitProtocol.SAVEPOINTS);
  }
}
