package io.penstock.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import org.junit.jupiter.api.Test;

class PostgresServerIT {
  private final PostgresDatabase database = PostgresServer.shared().newDatabase();

  @Test
  void eachCallerGetsItsOwnDatabaseWithExtensions() {
    database.execute("CREATE EXTENSION hstore", "CREATE TABLE mine (tags hstore)");

    assertThatThrownBy(() -> PostgresServer.shared().newDatabase().execute("TABLE mine"))
        .hasMessageContaining("does not exist");
  }

  @Test
  void refusesAWrongPassword() {
    assertThatThrownBy(() -> database.as(database.user(), "wrong").connect())
        .hasMessageContaining("password authentication failed");
  }
}
