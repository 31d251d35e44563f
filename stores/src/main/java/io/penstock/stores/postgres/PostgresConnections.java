package io.penstock.stores.postgres;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.sql.PostgresDriver;
import io.penstock.stores.sql.SqlConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.Consumer;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** Opens connections. */
public final class PostgresConnections {
  private static final int OLDEST_VERSION = 12;

  private PostgresConnections() {}

  public static SqlConnection open(StoreSettings settings) {
    return open(settings, properties -> {});
  }

  /** The adjustment has the last word on the driver's properties. */
  public static SqlConnection open(StoreSettings settings, Consumer<Properties> adjustment) {
    // The driver quotes its URL in messages and logs, so it never gets the part with secrets.
    String[] addressAndQuery = settings.url().split("\\?", 2);
    String address = addressAndQuery[0];
    Properties properties = properties(settings);
    if (addressAndQuery.length == 2) {
      addParameters(addressAndQuery[1], properties);
    }
    adjustment.accept(properties);
    PostgresDriver.requireWellFormed(address);
    if (Driver.parseURL(address, properties) == null) {
      throw PostgresDriver.malformedUrl();
    }
    try {
      Connection jdbc = new Driver().connect(address, properties);
      SqlConnection connection = new SqlConnection(jdbc, PostgresErrors.FAULTS::classify);
      if (jdbc.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
        connection.close();
        throw FatalException.ofSetting(
            StoreSettings.URL, "PostgreSQL " + OLDEST_VERSION + " or later is needed.");
      }
      return connection;
    } catch (SQLException e) {
      throw PostgresErrors.classifyLogin(e);
    }
  }

  private static Properties properties(StoreSettings settings) {

    Properties properties = new Properties();
    PGProperty.USER.set(properties, settings.user());
    PGProperty.PASSWORD.set(properties, settings.password());
    properties.putAll(PostgresDriver.properties(settings.timeout()));
    // Named statements do not follow a client through a transaction pooler.
    PGProperty.PREPARE_THRESHOLD.set(properties, 0);
    return properties;
  }

  private static void addParameters(String query, Properties properties) {
    for (String parameter : query.split("&", -1)) {
      String[] keyAndValue = parameter.split("=", 2);
      try {
        String value = keyAndValue.length == 2 ? keyAndValue[1] : "";
        properties.setProperty(keyAndValue[0], URLDecoder.decode(value, StandardCharsets.UTF_8));
      } catch (IllegalArgumentException e) {
        throw PostgresDriver.malformedUrl();
      }
    }
  }
}
