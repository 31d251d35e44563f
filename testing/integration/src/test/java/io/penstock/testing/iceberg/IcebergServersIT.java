package io.penstock.testing.iceberg;

import io.penstock.testing.contract.Smoke;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.Lake;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** The store contract on catalogs that are servers. */
class IcebergServersIT {
  @Nested
  @ExtendWith(Smoke.UnlessLong.class)
  class RestOnDisk extends StoreContract {
    @Override
    protected StoreFixture newFixture() {
      return IcebergFixture.rest(Lake.Kind.LOCAL);
    }
  }

  @Nested
  @LongOnly
  class RestOnS3 extends StoreContract {
    @Override
    protected StoreFixture newFixture() {
      return IcebergFixture.rest(Lake.Kind.S3);
    }
  }

  @Nested
  @LongOnly
  class JdbcOnDisk extends StoreContract {
    @Override
    protected StoreFixture newFixture() {
      return IcebergFixture.jdbc(Lake.Kind.LOCAL);
    }
  }

  @Nested
  @LongOnly
  class JdbcOnS3 extends StoreContract {
    @Override
    protected StoreFixture newFixture() {
      return IcebergFixture.jdbc(Lake.Kind.S3);
    }
  }
}
