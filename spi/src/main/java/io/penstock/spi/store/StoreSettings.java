package io.penstock.spi.store;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import java.time.Duration;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** The settings that all stores share. */
public final class StoreSettings {
  public static final String URL = "connection.url";
  public static final String STORE = "store";
  public static final String USER = "connection.user";
  public static final String PASSWORD = "connection.password";
  public static final String TIMEOUT = "connection.timeout.ms";
  public static final String GUARANTEE = "delivery.guarantee";
  public static final String OFFSETS_TABLE = "offsets.table";
  public static final String OFFSETS_NAME = "offsets.name";

  private static final String EXACTLY_ONCE = "exactly_once";

  /** Validation must answer well before Connect's REST call gives up. */
  private static final Duration LONGEST_LOGIN = Duration.ofSeconds(20);

  private final Settings settings;

  private StoreSettings(Settings settings) {
    this.settings = settings;
  }

  public static StoreSettings from(Settings settings) {
    return new StoreSettings(settings);
  }

  public static void defineConnection(ConfigDef definition) {
    new SettingGroup(definition, "Connection")
        .add(
            URL,
            ConfigDef.Type.PASSWORD,
            ConfigDef.NO_DEFAULT_VALUE,
            "The store's JDBC URL or, for Parquet, a `file:`, `s3:` or `hdfs:` URL. It is hidden like a password, since it may hold one.")
        .choice(
            STORE,
            "With `auto` the URL chooses the store. `jdbc` uses standard SQL and the URL's driver even for a database that has a store of its own.",
            "auto",
            "jdbc")
        .add(USER, ConfigDef.Type.STRING, null, "The user to connect as.")
        .add(PASSWORD, ConfigDef.Type.PASSWORD, null, "That user's password.")
        .add(
            TIMEOUT,
            ConfigDef.Type.INT,
            120_000,
            ConfigDef.Range.atLeast(1000),
            "How long the store may stay silent, or wait for a lock, before the connection is given up and made anew.");
  }

  public static void defineDelivery(ConfigDef definition) {
    new SettingGroup(definition, "Delivery")
        .choice(
            GUARANTEE,
            "`exactly_once` commits offsets in the store together with the rows. `at_least_once`"
                + " keeps no state there, and may repeat rows after a failure.",
            EXACTLY_ONCE,
            "at_least_once")
        .add(
            OFFSETS_TABLE,
            ConfigDef.Type.STRING,
            "penstock_offsets",
            "The state table, as `table` or `schema.table`. It is created if it is missing.")
        .add(
            OFFSETS_NAME,
            ConfigDef.Type.STRING,
            null,
            "The key of this pipeline's rows in the state table; by default the connector's name.");
  }

  public String url() {
    return Objects.requireNonNullElse(settings.secret(URL), "");
  }

  /** Whether the user asks for the store that takes any JDBC URL. */
  public boolean wantsPlainJdbc() {
    return "jdbc".equals(settings.getString(STORE));
  }

  public @Nullable String user() {
    return settings.getString(USER);
  }

  public @Nullable String password() {
    return settings.secret(PASSWORD);
  }

  public Duration timeout() {
    return Duration.ofMillis(settings.getInt(TIMEOUT));
  }

  /** How much of a time-out connecting may take. */
  public static Duration forLogin(Duration timeout) {
    return timeout.compareTo(LONGEST_LOGIN) < 0 ? timeout : LONGEST_LOGIN;
  }

  public boolean exactlyOnce() {
    return EXACTLY_ONCE.equals(settings.getString(GUARANTEE));
  }

  public TableName offsetsTable() {
    try {
      return TableName.parse(settings.getString(OFFSETS_TABLE));
    } catch (IllegalArgumentException e) {
      throw FatalException.ofSetting(OFFSETS_TABLE, "Not a table name: " + e.getMessage() + ".");
    }
  }

  public String offsetsName() {
    String name = settings.getString(OFFSETS_NAME);
    if (name == null || name.isEmpty()) {
      throw FatalException.ofSetting(OFFSETS_NAME, "Exactly-once delivery needs a name.");
    }
    return name;
  }
}
