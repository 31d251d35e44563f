package io.penstock.testing.export;

import io.penstock.testing.contract.export.ExportContract;
import io.penstock.testing.driver.Effort;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.memory.CommitProtocol;
import io.penstock.testing.memory.MemoryFixture;
import io.penstock.testing.postgres.PostgresFixture;

/** The export contract of a real store, which needs no second server except in a long run. */
public abstract class ServerExportContract extends ExportContract {
  @Override
  protected ExportFixture newOtherFixture() {
    return Effort.LONG ? new PostgresFixture() : new MemoryFixture(CommitProtocol.SAVEPOINTS);
  }
}
