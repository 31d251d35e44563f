package io.penstock.testing.jdbc;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.Spelling;
import io.penstock.testing.fixture.SqlFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.h2.tools.Server;

/** A new H2 database, which folds names to lower case as the contract's statements expect. */
public final class H2Fixture extends SqlFixture {
  private static final String OPTIONS = ";DATABASE_TO_LOWER=TRUE";

  private static Server server;

  private final String url;

  /** In memory, where it lasts as long as the fixture's connection. */
  public H2Fixture() {
    url = "jdbc:h2:mem:" + UUID.randomUUID() + OPTIONS;
    execute("SELECT 1");
  }

  private H2Fixture(String url) {
    this.url = url;
  }

  /** In memory too, but reached through H2's server on the loopback address. */
  public static synchronized H2Fixture served() {
    try {
      if (server == null) {
        server =
            Server.createTcpServer(
                    "-tcpPort", "" + Loopback.freePort(), "-tcpDaemon", "-ifNotExists")
                .start();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return new H2Fixture(
        "jdbc:h2:tcp://%s:%d/mem:%s%s"
            .formatted(Loopback.HOST, server.getPort(), UUID.randomUUID(), OPTIONS));
  }

  /** In a file, which is locked from the first query until disconnecting. */
  public H2Fixture(Path file) {
    url = "jdbc:h2:" + file + OPTIONS + ";WRITE_DELAY=0";
  }

  @Override
  public boolean has(Capability capability) {
    return capability != Capability.SUSPENDS_FOREIGN_KEYS;
  }

  @Override
  public Set<Limit> limits() {
    return Set.of(Limit.NO_NEGATIVE_ZERO, Limit.NO_TABLE_LOCKS);
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("connection.url", url);
  }

  @Override
  public void close() {
    disconnect();
  }

  @Override
  protected Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  @Override
  protected String typeName(ColumnType type) {
    return switch (type) {
      case TEXT -> "VARCHAR";
      case BYTES -> "VARBINARY";
      case TIME -> "TIME(6)";
      case TEXT_LIST -> "VARCHAR ARRAY";
      case INT64_LIST -> "BIGINT ARRAY";
      default -> super.typeName(type);
    };
  }

  @Override
  protected Object read(ResultSet row, int column) throws SQLException {
    boolean json = row.getMetaData().getColumnTypeName(column).equalsIgnoreCase("json");
    return json && row.getString(column) != null
        ? Spelling.ofJson(row.getString(column))
        : super.read(row, column);
  }
}
