package io.penstock.testing.jdbc;

import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.PostgresDatabase;
import java.util.HashMap;
import java.util.Map;

/** A PostgreSQL database that is reached with {@code store=jdbc}. */
public final class PlainPostgresFixture extends PostgresFixture {
  public PlainPostgresFixture() {}

  PlainPostgresFixture(PostgresDatabase empty) {
    super(empty);
  }

  @Override
  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(database().settings());
    settings.put("store", "jdbc");
    return settings;
  }
}
