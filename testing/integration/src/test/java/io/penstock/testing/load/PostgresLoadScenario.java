package io.penstock.testing.load;

import io.penstock.testing.postgres.PostgresFixture;
import io.penstock.testing.servers.TcpProxy;
import java.util.List;

/** The same on PostgreSQL. */
abstract class PostgresLoadScenario extends LoadScenario<PostgresFixture> {
  PostgresLoadScenario() {
    super(new PostgresFixture());
  }

  long count() {
    return Long.parseLong(store.values("SELECT count(*) FROM t").get(0));
  }

  List<String> columnTypes() {
    return store.values(
        "SELECT attname || ' ' || format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum");
  }

  TcpProxy throughProxy() {
    TcpProxy proxy = new TcpProxy(store.database().host(), store.database().port());
    settings.put("connection.url", store.database().at(proxy.host(), proxy.port()).url());
    return proxy;
  }
}
