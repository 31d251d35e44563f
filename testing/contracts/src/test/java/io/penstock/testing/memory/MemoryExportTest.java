package io.penstock.testing.memory;

import io.penstock.testing.contract.export.ExportContract;
import io.penstock.testing.fixture.ExportFixture;

class MemoryExportTest extends ExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new MemoryFixture(CommitProtocol.SAVEPOINTS);
  }

  @Override
  protected ExportFixture newOtherFixture() {
    return new MemoryFixture(CommitProtocol.DEFERRED_WRITES);
  }
}
