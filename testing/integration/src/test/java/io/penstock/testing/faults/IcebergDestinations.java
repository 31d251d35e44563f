package io.penstock.testing.faults;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import io.penstock.testing.servers.TcpProxy;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Iceberg has two links, one to the catalog and one to the storage. Each of these breaks one. */
final class IcebergDestinations {
  private static final String JDBC_COMMIT = "UPDATE iceberg_tables";

  /** The name of a manifest list, which is the last file that a commit needs. */
  private static final String MANIFEST_LIST = "/metadata/snap-";

  private IcebergDestinations() {}

  /** The commits that get trapped are those of the given table. */
  static Destination restCatalogOnDisk(String table) {
    IcebergRestServer server = IcebergRestServer.start();
    Lake lake = Lake.Kind.LOCAL.newLake();
    Map<String, String> catalog = server.newCatalog(lake);
    TcpProxy proxy = new TcpProxy(Loopback.HOST, server.port());
    String path = URI.create(catalog.get(IcebergRestServer.URI)).getPath();
    String commit = "POST " + path + "/v1/namespaces/default/tables/" + table + " ";
    return Destination.served(
        new IcebergFixture(lake, catalog),
        Map.of(IcebergRestServer.URI, "http://" + proxy.host() + ":" + proxy.port() + path),
        new Link(proxy, commit, server::restart),
        server::stop);
  }

  static Destination jdbcCatalogOnS3() {
    PostgresServer server = PostgresServer.start(List.of());
    PostgresDatabase database = server.newDatabase();
    TcpProxy proxy = new TcpProxy(database.host(), database.port());
    String url = database.at(proxy.host(), proxy.port()).url() + "?prepareThreshold=0";
    return Destination.served(
        IcebergFixture.jdbc(Lake.Kind.S3, database),
        Map.of(IcebergRestServer.URI, url),
        new Link(proxy, JDBC_COMMIT, server::restart),
        server::stop);
  }

  static Destination s3UnderARestCatalog() {
    return Destination.onS3(IcebergFixture.rest(Lake.Kind.S3), MANIFEST_LIST);
  }
}
