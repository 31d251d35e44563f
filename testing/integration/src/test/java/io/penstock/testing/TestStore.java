package io.penstock.testing;

import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.duckdb.DuckDbFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.jdbc.H2Fixture;
import io.penstock.testing.jdbc.PlainPostgresFixture;
import io.penstock.testing.jdbc.SqliteFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.Lake;

/** The stores that tests of one behaviour in all of them go through. */
public enum TestStore {
  POSTGRES,
  MARIADB,
  CLICKHOUSE,
  DUCKDB,
  /** PostgreSQL as any JDBC database. */
  JDBC,
  H2,
  SQLITE,
  PARQUET,
  ICEBERG;

  public StoreFixture newFixture() {
    return switch (this) {
      case POSTGRES -> new PostgresFixture();
      case MARIADB -> new MariaDbFixture();
      case CLICKHOUSE -> new ClickHouseFixture();
      case DUCKDB -> new DuckDbFixture();
      case JDBC -> new PlainPostgresFixture();
      case PARQUET -> new ParquetFixture(Lake.Kind.LOCAL);
      case ICEBERG -> IcebergFixture.embedded();
      case H2 -> new H2Fixture();
      case SQLITE -> new SqliteFixture();
    };
  }
}
