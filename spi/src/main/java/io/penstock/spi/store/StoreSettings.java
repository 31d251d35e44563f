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
  public static final String USUAL_OFFSETS_TABLE = "penstock_offsets";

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
            "The JDBC URL of the database, a `file:`, `s3:` or `hdfs:` URL for Parquet files, or `iceberg:` and the warehouse for Iceberg tables. It is hidden in logs, because it may contain a password.")
        .choice(
            STORE,
            "How to talk to the database. `auto` chooses the best way for the URL. `jdbc` uses standard SQL through the URL's driver, even if Penstock has dedicated support for that database.",
            "auto",
            "jdbc")
        .add(USER, ConfigDef.Type.STRING, null, "The database user.")
        .add(PASSWORD, ConfigDef.Type.PASSWORD, null, "The database user's password.")
        .add(
            TIMEOUT,
            ConfigDef.Type.INT,
            120_000,
            ConfigDef.Range.atLeast(1000),
            "How long to wait for a reply or a lock from the store before closing the connection and reconnecting.");
  }

  public static void defineDelivery(ConfigDef definition) {
    new SettingGroup(definition, "Delivery")
        .choice(
            GUARANTEE,
            "`exactly_once` stores the Kafka offsets in the target store, and commits them together with the rows. `at_least_once` stores no offsets there, and can duplicate rows after a failure.",
            EXACTLY_ONCE,
            "at_least_once")
        .add(
            OFFSETS_TABLE,
            ConfigDef.Type.STRING,
            USUAL_OFFSETS_TABLE,
            "The state table, in which `exactly_once` stores offsets, as `table` or `schema.table`. It is created if it does not exist.")
        .add(
            OFFSETS_NAME,
            ConfigDef.Type.STRING,
            null,
            "The name under which this connector's offsets are kept in the state table. The default is the connector's name.");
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
