package io.penstock.testing.parquet;

import io.penstock.testing.contract.EngineOnly;
import io.penstock.testing.contract.EvolutionContract;
import io.penstock.testing.contract.ExactlyOnceContract;
import io.penstock.testing.contract.MappingContract;
import io.penstock.testing.contract.StoreContract;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.Lake;
import org.junit.jupiter.api.Nested;

class ParquetContractIT extends StoreContract {
  @Override
  protected StoreFixture newFixture() {
    return new ParquetFixture();
  }

  @Nested
  class Evolution extends EvolutionContract {
    Evolution() {
      super(newFixture());
    }
  }

  @Nested
  @EngineOnly
  class Mapping extends MappingContract {
    Mapping() {
      super(newFixture());
    }
  }

  @Nested
  class ExactlyOnceOnS3 extends ExactlyOnceContract {
    ExactlyOnceOnS3() {
      super(new ParquetFixture(Lake.Kind.S3));
    }
  }

  @Nested
  class ExactlyOnceOnHdfs extends ExactlyOnceContract {
    ExactlyOnceOnHdfs() {
      super(new ParquetFixture(Lake.Kind.HDFS));
    }
  }
}
