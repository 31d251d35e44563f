package io.penstock.stores.jdbc;

import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.StoreTraits;
import io.penstock.stores.jdbc.type.PostgresValues;
import io.penstock.stores.jdbc.type.SqliteValues;
import io.penstock.stores.jdbc.type.StandardValues;
import io.penstock.stores.jdbc.type.Values;
import io.penstock.stores.sql.PostgresDriver;
import io.penstock.stores.sql.PostgresTransactions;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** The databases whose departures from the standard are known, and all others. */
public enum Product {
  POSTGRESQL("jdbc:postgresql:"),
  H2("jdbc:h2:"),
  SQLITE("jdbc:sqlite:"),
  OTHER("");

  private final String urlPrefix;

  Product(String urlPrefix) {
    this.urlPrefix = urlPrefix;
  }

  static Product of(String url) {
    return Stream.of(values())
        .filter(product -> url.startsWith(product.urlPrefix))
        .findFirst()
        .orElse(OTHER);
  }

  /**
   * Whether it is known to have zones for sessions, identities, arrays and an information schema.
   */
  public boolean isFullFeatured() {
    return this == POSTGRESQL || this == H2;
  }

  StoreTraits traits() {
    return this == POSTGRESQL ? new StoreTraits(false, true) : new StoreTraits(true, false);
  }

  /** A new instance, for one thread. */
  public Values newValues() {
    return switch (this) {
      case POSTGRESQL -> new PostgresValues();
      case SQLITE -> new SqliteValues();
      case H2, OTHER -> new StandardValues(this == H2);
    };
  }

  /**
   * The driver's properties. SQLite waits for its write lock only if a transaction asks for it
   * first, and makes a missing file unless it is told not to.
   */
  Map<String, String> properties(StoreSettings settings, boolean loading) {
    Duration timeout = settings.timeout();
    return switch (this) {
      case POSTGRESQL ->
          loading
              ? PostgresDriver.properties(timeout)
              : PostgresDriver.properties(timeout, PostgresTransactions.READER_NAME);
      case SQLITE ->
          Map.of(
              "busy_timeout", Long.toString(timeout.toMillis() / 2),
              "transaction_mode", loading ? "IMMEDIATE" : "DEFERRED",
              "open_mode", loading ? "6" : "2");
      // Its driver ignores JDBC's call for this, and refuses a property that the URL has too.
      case H2 ->
          settings.url().matches("(?is).*;NETWORK_TIMEOUT=.*")
              ? Map.of()
              : Map.of("NETWORK_TIMEOUT", Long.toString(timeout.toMillis()));
      case OTHER -> Map.of();
    };
  }
}
