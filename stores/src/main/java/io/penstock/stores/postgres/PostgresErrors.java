package io.penstock.stores.postgres;

import static io.penstock.stores.sql.PostgresDriver.serverMessage;

import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.sql.Faults;
import io.penstock.stores.sql.PostgresDriver;
import io.penstock.stores.sql.PostgresMessages;
import io.penstock.stores.sql.SqlStates;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Tells the three kinds of failure apart by SQLSTATE. */
public final class PostgresErrors implements Faults {
  static final PostgresErrors FAULTS = new PostgresErrors();

  static final String LOCK_NOT_AVAILABLE = "55P03";
  static final String INSUFFICIENT_PRIVILEGE = "42501";

  private static final String READ_ONLY = "25006";

  /** Connection, rollback, resources, operator intervention and system errors. */
  private static final Set<String> OUTAGE_CLASSES = Set.of("08", "40", "53", "57", "58");

  /** Read-only after a failover, the transaction time-outs, and an object in use or locked. */
  private static final Set<String> OUTAGE_CODES =
      Set.of(READ_ONLY, "25P03", "25P04", "55006", LOCK_NOT_AVAILABLE);

  /** Data exceptions, integrity violations and a view's check option. */
  private static final Set<String> BAD_ROW_CLASSES = Set.of("22", "23", "44");

  /** A value too large for an index or nested too deep, and a trigger's RAISE or ASSERT. */
  private static final Set<String> BAD_ROW_CODES = Set.of("54000", "54001", "P0001", "P0004");

  /** A malformed COPY stream is never the data's fault. */
  private static final Set<String> BAD_STREAM_CODES = Set.of("22P03", "22P04");

  /** What the input functions of types such as ltree, hstore and regclass raise for bad text. */
  private static final Set<String> BAD_TEXT_FORM_CODES =
      Set.of("3F000", "42601", "42602", "42622", "42704", "42883", "42P01", "XX000");

  private PostgresErrors() {}

  /** For an export, whose transactions are read-only by choice and not because of a failover. */
  public static RuntimeException classifyRead(SQLException e) {
    return code(e).equals(READ_ONLY)
        ? new FatalException(FAULTS.explain(e), e)
        : FAULTS.classify(e);
  }

  static RuntimeException classifyLogin(SQLException e) {
    String text = FAULTS.explain(e).withValues();
    if (serverMessage(e) == null && Faults.isTlsRefusal(e)) {
      return FatalException.ofSetting(
          StoreSettings.URL, text + ". Check sslmode and sslrootcert in the URL.");
    }
    return switch (code(e)) {
      // 08004 is also the driver's word for a password that is needed and was not given.
      case "28P01", "08004" -> FatalException.ofSetting(StoreSettings.PASSWORD, text);
      case "28000", INSUFFICIENT_PRIVILEGE -> FatalException.ofSetting(StoreSettings.USER, text);
      default ->
          FAULTS.hasOutageCode(e)
              ? new OutageException(text, e)
              : FatalException.ofSetting(StoreSettings.URL, text);
    };
  }

  @Override
  public boolean blamesColumns(SQLException e) {
    return SqlStates.blamesColumns(e);
  }

  @Override
  public boolean hasOutageCode(SQLException e) {
    String code = code(e);
    // The driver's own errors, such as a time-out or a closed connection, carry no server message.
    return OUTAGE_CLASSES.contains(code.substring(0, 2))
        || OUTAGE_CODES.contains(code)
        || PostgresDriver.isExhaustion(e)
        || (serverMessage(e) == null && !code.startsWith("22"));
  }

  /** Whether a row is at fault for certain or perhaps, or null if none can be. */
  @Override
  public @Nullable Doubt doubtOf(SQLException e) {
    String code = code(e);
    ServerErrorMessage message = serverMessage(e);
    if (message == null
        || BAD_STREAM_CODES.contains(code)
        || Faults.isSequenceExhausted(e)
        || PostgresDriver.isExhaustion(e)) {
      return null;
    }
    // A row that a security policy refuses has the same code as a missing grant.
    boolean certain =
        BAD_ROW_CLASSES.contains(code.substring(0, 2))
            || BAD_ROW_CODES.contains(code)
            || (code.equals(INSUFFICIENT_PRIVILEGE)
                && "ExecWithCheckOptions".equals(message.getRoutine()));
    return certain ? Doubt.NONE : PostgresMessages.doubtOf(e, hasOutageCode(e));
  }

  /** For a statement that does nothing but cast text to a column's type. */
  static boolean isBadTextForm(SQLException e) {
    return FAULTS.isBadRow(e) || BAD_TEXT_FORM_CODES.contains(code(e));
  }

  static Conflict conflictOf(SQLException e) {
    return switch (code(e)) {
      case "23503" -> Conflict.REFERENCE;
      case "23505" -> Conflict.KEY;
      default -> Conflict.NONE;
    };
  }

  static boolean isWrongLength(SQLException e) {
    return code(e).equals("22001") || code(e).equals("22026");
  }

  public static boolean hasCode(RuntimeException classified, String code) {
    return classified.getCause() instanceof SQLException e && code(e).equals(code);
  }

  @Override
  public Reason explain(SQLException e) {
    return PostgresMessages.of(e)
        .map(text -> "PostgreSQL: " + text + " (SQLSTATE " + code(e) + ")");
  }

  private static String code(SQLException e) {
    String code = e.getSQLState();
    return code == null || code.length() < 2 ? "99999" : code;
  }
}
