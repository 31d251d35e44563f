package io.penstock.stores.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import io.penstock.stores.sql.Drivers;
import io.penstock.stores.sql.SpanTransaction;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A connection, with what its driver says of the database. */
public final class JdbcSession implements AutoCloseable {
  private final JdbcDialect dialect;
  private final JdbcErrors errors;
  private final SqlConnection connection;

  private final boolean hasOneTask;
  private @Nullable Boolean countsBatches;
  private final String quote;
  private final SpanTransaction.Undo undo;

  public JdbcSession(Settings all, boolean loading) {
    StoreSettings settings = StoreSettings.from(all);

    hasOneTask = Objects.toString(all.originals().get("tasks.max"), "1").trim().equals("1");
    dialect = Dialects.of(settings.url());
    errors = dialect.newErrors(settings);
    Connection jdbc = connect(all, dialect, loading, errors);
    connection = new SqlConnection(jdbc, errors::classify);
    try {
      DatabaseMetaData database = jdbc.getMetaData();
      refuseMySql(database.getDatabaseProductName());

      quote = database.getIdentifierQuoteString().strip();
      undo = undoOf(dialect, database);
      jdbc.setAutoCommit(true);
      // A claim must see what was committed while it waited.
      if (database.supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED)) {
        jdbc.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      }
      if (!dialect.has(Trait.KNOWN)) {
        limitSilence(jdbc, settings);
      }
      if (dialect.has(Trait.FULL_FEATURED)) {
        jdbc.setReadOnly(!loading);
        connection.execute("SET TIME ZONE " + Sql.timeZone(SharedSettings.zone(all)));
      }
    } catch (SQLException e) {
      connection.close();
      throw errors.classify(e);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  public JdbcDialect dialect() {
    return dialect;
  }

  int serverVersion() {
    return connection.call(jdbc -> jdbc.getMetaData().getDatabaseMajorVersion());
  }

  boolean hasOneTask() {
    return hasOneTask;
  }

  /** Whether the driver counts the rows of each statement in a batch, as changing no rows shows. */
  boolean countsBatches(JdbcTable table, Change change) {
    if (countsBatches == null) {

      String idle =
          change.action() == Change.Action.DELETE_ONE
              ? "DELETE FROM " + table.quotedName()
              : "UPDATE %s SET %2$s = %2$s"
                  .formatted(
                      table.quotedName(), table.quotedColumns().get(change.valueColumns().get(0)));
      countsBatches =
          dialect.has(Trait.KNOWN)
              || IntStream.of(
                      connection.batch(idle + " WHERE 1 = 0", List.of(List.of(), List.of())))
                  .allMatch(count -> count == 0);
    }
    return countsBatches;
  }

  public JdbcErrors errors() {
    return errors;
  }

  public SqlConnection connection() {
    return connection;
  }

  public SpanTransaction.Undo undo() {
    return undo;
  }

  public String identifierQuote() {
    return quote;
  }

  public String quote(String name) {
    return quote(name, quote);
  }

  public static String quote(String name, String quote) {
    if (!quote.isEmpty()) {
      return quote + name.replace(quote, quote + quote) + quote;
    }
    if (!name.matches("[A-Za-z_]\\w*")) {
      throw new FatalException(
          "The database cannot quote names, so \""
              + name
              + "\" may have only letters, digits and underscores.");
    }
    return name;
  }

  String quote(TableName table) {
    return table.spelled(this::quote);
  }

  public List<ListedTable> tables() {
    return connection.call(DriverCatalog::tables);
  }

  /** The table of exactly that name, or null. */
  public @Nullable Description describe(TableName name) {
    for (String part : name.parts()) {
      requireName(part, DatabaseMetaData::getMaxTableNameLength, FatalException::new);
    }
    try {
      return dialect.describe(this, name);
    } catch (SQLException e) {
      throw errors.classify(e);
    }
  }

  /** Some databases cut a long name without a word. */
  void requireName(String name, Limit limit) {
    requireName(name, limit, reason -> FatalException.ofColumns(reason, null));
  }

  private void requireName(String name, Limit limit, Function<Reason, FatalException> failure) {
    int bytes = name.getBytes(UTF_8).length;
    int most = connection.call(jdbc -> limit.of(jdbc.getMetaData()));
    if (!Sql.isName(name) || (most > 0 && bytes > most)) {
      String problem =
          Sql.isName(name)
              ? "it has " + bytes + " bytes, and the database allows " + most
              : "it holds a NUL";
      throw failure.apply(
          Reason.plain("Cannot use the name " + name + ": " + problem + ". Choose another."));
    }
  }

  @Override
  public void close() {
    try {
      // What closing does to an open transaction is up to the driver, and some commit it.
      if (!connection.jdbc().getAutoCommit()) {
        connection.jdbc().rollback();
      }
    } catch (SQLException lostAlready) {
      connection.abortInBackground();
    }
    connection.close();
  }

  private static Connection connect(
      Settings all, JdbcDialect dialect, boolean loading, JdbcErrors errors) {
    StoreSettings settings = StoreSettings.from(all);
    Properties properties = new Properties();
    properties.putAll(dialect.driverProperties(settings, loading));
    Optional.ofNullable(settings.user()).ifPresent(user -> properties.put("user", user));
    Optional.ofNullable(settings.password())
        .ifPresent(secret -> properties.put("password", secret));
    refuseMySql(settings.url());

    try {
      Connection jdbc =
          Drivers.find(
                  settings.url(),
                  all.getString(JdbcProvider.DRIVER),
                  StoreSettings.URL,
                  JdbcProvider.DRIVER)
              .connect(dialect.driverUrl(settings.url()), properties);
      if (jdbc == null) {
        throw Drivers.notTaken(settings.url(), StoreSettings.URL);
      }
      return jdbc;
    } catch (SQLException e) {
      throw errors.classifyLogin(e);
    }
  }

  /**
   * Through standard JDBC, one cannot tell whether they cut values or have tables without
   * transactions.
   */
  private static void refuseMySql(String urlOrProduct) {
    if (urlOrProduct.matches("(?is)jdbc:(mysql|mariadb):.*|mysql|mariadb")) {
      throw FatalException.ofSetting(
          StoreSettings.STORE,
          "store=jdbc is not safe for MariaDB or MySQL. Use a jdbc:mariadb: URL, and"
              + " remove store=jdbc.");
    }
  }

  private static void limitSilence(Connection jdbc, StoreSettings settings) throws SQLException {
    try {
      jdbc.setNetworkTimeout(Runnable::run, (int) settings.timeout().toMillis());
    } catch (SQLFeatureNotSupportedException unsupported) {
      // Then only the driver's own settings bound a wait.
    }
  }

  private static SpanTransaction.Undo undoOf(JdbcDialect dialect, DatabaseMetaData database)
      throws SQLException {
    if (!database.supportsTransactions()) {
      return SpanTransaction.Undo.NONE;
    }
    return database.supportsSavepoints()
        ? dialect.undoWithSavepoints()
        : SpanTransaction.Undo.ROLLBACK;
  }

  /** One of the driver's limits; zero if it has none. */
  interface Limit {
    int of(DatabaseMetaData database) throws SQLException;
  }
}
