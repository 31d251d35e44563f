package io.penstock.testing.clickhouse;

import io.penstock.testing.export.ServerExportContract;
import io.penstock.testing.fixture.ExportFixture;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EssentialsIfEmulated.class)
class ClickHouseExportContractIT extends ServerExportContract {
  @Override
  protected ExportFixture newFixture() {
    return new ClickHouseFixture();
  }
}
