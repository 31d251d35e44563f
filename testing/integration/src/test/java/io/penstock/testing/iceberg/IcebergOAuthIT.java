package io.penstock.testing.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.LongOnly;
import io.penstock.testing.manual.Page;
import io.penstock.testing.manual.Shown;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.S3Server;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A REST catalog that demands a token, and vends the credentials for its storage. */
@LongOnly
class IcebergOAuthIT extends SinkScenario<IcebergFixture> {
  IcebergOAuthIT() {
    super(guarded(S3Server.shared().newGuardedLake()));
    sink.set("auto.create", true).set("column.n.type", "bigint");
    produceNumbers(T0, 0, 10);
  }

  @Test
  void writesWithTheCredentialsThatTheCatalogVends(@Shown("iceberg.catalog.type=rest") String shown)
      throws IOException {
    sink.set(Page.settings(shown))
        .set(store.settings())
        .set("insert.mode", "upsert")
        .set("pk.mode", "record_value")
        .set("pk.fields", "n")
        .load();
    produceNumbers(T0, 5, 20);
    sink.load();

    assertNumbers(0, 20);
  }

  @Test
  void stopsAtAWrongSecretWithoutShowingIt() {
    sink.set(IcebergRestServer.CREDENTIAL, "penstock:not-the-secret");

    assertThat(sink.loadUntilFailure())
        .contains("catalog cannot be opened")
        .doesNotContain("not-the-secret");
  }

  private static IcebergFixture guarded(Lake lake) {
    return new IcebergFixture(lake, IcebergRestServer.shared().newGuardedCatalog(lake));
  }
}
