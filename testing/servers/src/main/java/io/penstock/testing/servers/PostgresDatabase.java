package io.penstock.testing.servers;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** One database of a {@link PostgresServer}, and a role to reach it with. */
public record PostgresDatabase(String host, int port, String name, String user, String password) {
  public String url() {
    return "jdbc:postgresql://" + host + ":" + port + "/" + name;
  }

  /** The {@code connection.*} settings of a connector. */
  public Map<String, String> settings() {
    return Map.of(
        "connection.url", url(), "connection.user", user, "connection.password", password);
  }

  /** Roles belong to the server, so give them names that no other test uses. */
  public PostgresDatabase as(String otherUser, String otherPassword) {
    return new PostgresDatabase(host, port, name, otherUser, otherPassword);
  }

  /** The same database at another address, such as that of a proxy. */
  public PostgresDatabase at(String otherHost, int otherPort) {
    return new PostgresDatabase(otherHost, otherPort, name, user, password);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), user, password);
  }

  public void execute(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
