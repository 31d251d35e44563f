package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.clickhouse.ClickHouseFixture;
import io.penstock.testing.duckdb.DuckDbFixture;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.jdbc.H2Fixture;
import io.penstock.testing.jdbc.SqliteFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.parquet.ParquetFixture;
import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.ClickHouseServer;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.MariaDbDatabase;
import io.penstock.testing.servers.MariaDbServer;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import io.penstock.testing.servers.TcpProxy;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The stores that can be put through faults, and the exporter. Each server is the run's own. */
enum Party {
  POSTGRES,
  MARIADB,
  CLICKHOUSE,
  /** PostgreSQL as any JDBC database. */
  JDBC,
  SQLITE,
  H2,
  DUCKDB,
  PARQUET,
  PARQUET_S3,
  PARQUET_HDFS,
  /** The embedded catalog, on a disk. */
  ICEBERG,
  ICEBERG_REST,
  ICEBERG_JDBC,
  ICEBERG_S3,
  /** Upserts and deletes over related tables, in place of inserts. */
  POSTGRES_CHANGES,
  MARIADB_CHANGES,
  JDBC_CHANGES,
  ICEBERG_CHANGES,
  /** PostgreSQL's log, exported and then applied to a second server. */
  LOG,
  /** The same from the newest PostgreSQL. */
  LOG_NEWEST,
  EXPORTER;

  /** Without the zero, it would match "READ COMMITTED". */
  private static final String POSTGRES_COMMIT = "COMMIT\0";

  /** An export of the log commits nothing there, but keeps asking for the state of its slot. */
  private static final String SLOT_QUERY = "pg_replication_slots";

  /** Behind the byte that marks a query. */
  private static final String MARIADB_COMMIT = "\3COMMIT";

  /** Only a manifest, which is the commit, has this member. */
  private static final String S3_COMMIT = "\"epoch\"";

  private static final String CLICKHOUSE_INSERT = "insert_deduplication_token";

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it lacks a link that the proxy can stand in. */
  boolean hasNoLink() {
    return List.of(SQLITE, H2, DUCKDB, PARQUET, PARQUET_HDFS, ICEBERG).contains(this);
  }

  boolean changesRows() {
    return List.of(
            LOG, LOG_NEWEST, POSTGRES_CHANGES, MARIADB_CHANGES, JDBC_CHANGES, ICEBERG_CHANGES)
        .contains(this);
  }

  Subject start(Rig rig) {
    return switch (this) {
      case POSTGRES -> new Sink(word(), postgres("auto"), rig);
      case JDBC -> new Sink(word(), postgres("jdbc"), rig);
      case MARIADB -> new Sink(word(), mariaDb(), rig);
      case CLICKHOUSE -> new Sink(word(), clickHouse(), rig);
      case SQLITE -> new Sink(word(), Destination.embedded(new SqliteFixture(), false), rig);
      case H2 ->
          new Sink(
              word(),
              Destination.embedded(new H2Fixture(TempFolder.create("h2").resolve("h2")), true),
              rig);
      case DUCKDB -> new Sink(word(), Destination.embedded(new DuckDbFixture(), true), rig);
      case PARQUET ->
          new Sink(word(), Destination.embedded(new ParquetFixture(Lake.Kind.LOCAL), false), rig);
      case PARQUET_HDFS ->
          new Sink(word(), Destination.embedded(new ParquetFixture(Lake.Kind.HDFS), false), rig);
      case PARQUET_S3 ->
          new Sink(word(), Destination.onS3(new ParquetFixture(Lake.Kind.S3), S3_COMMIT), rig);
      case ICEBERG -> new Sink(word(), Destination.embedded(IcebergFixture.embedded(), false), rig);
      case ICEBERG_REST -> new Sink(word(), IcebergDestinations.restCatalogOnDisk("t"), rig);
      case ICEBERG_JDBC -> new Sink(word(), IcebergDestinations.jdbcCatalogOnS3(), rig);
      case ICEBERG_S3 -> new Sink(word(), IcebergDestinations.s3UnderARestCatalog(), rig);
      case ICEBERG_CHANGES ->
          new ShopSink(word(), IcebergDestinations.restCatalogOnDisk("orders"), rig);
      case POSTGRES_CHANGES -> new ShopSink(word(), postgres("auto"), rig);
      case MARIADB_CHANGES -> new ShopSink(word(), mariaDb(), rig);
      case JDBC_CHANGES -> new ShopSink(word(), postgres("jdbc"), rig);
      case LOG, LOG_NEWEST -> {
        PostgresServer server = PostgresServer.startDurableWithLog(this == LOG_NEWEST);
        yield new LogMirror(
            new LogSource(word(), postgres(server, "auto", SLOT_QUERY), rig),
            postgres("auto"),
            rig);
      }
      case EXPORTER -> new Exporter(word(), postgres("auto"), rig);
    };
  }

  private static Destination postgres(String store) {
    return postgres(PostgresServer.start(List.of("max_wal_size=256MB")), store, POSTGRES_COMMIT);
  }

  private static Destination postgres(PostgresServer server, String store, String commitText) {
    PostgresFixture fixture = new PostgresFixture(server);
    PostgresDatabase database = fixture.database();
    TcpProxy proxy = new TcpProxy(database.host(), database.port());
    // Otherwise the driver spells COMMIT out only once on a connection.
    String url = database.at(proxy.host(), proxy.port()).url() + "?prepareThreshold=0";
    return Destination.served(
        fixture,
        Map.of("connection.url", url, "store", store),
        new Link(proxy, commitText, server::restart),
        server::stop);
  }

  private static Destination mariaDb() {
    MariaDbServer server = MariaDbServer.start(List.of());
    MariaDbFixture fixture = new MariaDbFixture(server);
    MariaDbDatabase direct = fixture.database();
    TcpProxy proxy = new TcpProxy(direct.host(), direct.port());
    Map<String, String> settings = new HashMap<>(direct.at(proxy.host(), proxy.port()).settings());
    // The proxy must be able to read the commands.
    settings.put("compression.policy", "never");
    return Destination.served(
        fixture, settings, new Link(proxy, MARIADB_COMMIT, server::restart), server::stop);
  }

  private static Destination clickHouse() {
    ClickHouseServer server = ClickHouseServer.start();
    ClickHouseDatabase database = server.newDatabase();
    TcpProxy proxy = new TcpProxy(database.host(), database.port());
    Map<String, String> settings =
        new HashMap<>(database.at(proxy.host(), proxy.port()).settings());
    if (ClickHouseServer.isEmulated()) {
      settings.putAll(Map.of("connection.timeout.ms", "30000", "commit.interval.ms", "2000"));
    }
    return Destination.served(
        new ClickHouseFixture(database),
        settings,
        new Link(proxy, CLICKHOUSE_INSERT, server::restart),
        server::stop);
  }
}
