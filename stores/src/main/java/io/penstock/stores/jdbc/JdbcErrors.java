package io.penstock.stores.jdbc;

import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.failure.Secrets;
import io.penstock.spi.store.StoreSettings;
import io.penstock.stores.sql.Faults;
import io.penstock.stores.sql.PostgresDriver;
import io.penstock.stores.sql.PostgresMessages;
import io.penstock.stores.sql.SqlStates;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the three kinds of failure apart by SQLSTATE, by JDBC's exception classes and by a few
 * known codes.
 */
public final class JdbcErrors implements Faults {
  private static final int LONGEST_MESSAGE = 1000;

  /** Connection, rollback, resources, operator intervention, system errors and time-outs. */
  private static final Set<String> OUTAGE_CLASSES = Set.of("08", "40", "53", "57", "58");

  /** Read-only after a failover, and locks that were waited for in vain. */
  private static final Set<String> OUTAGE_STATES =
      Set.of("25006", "25P03", "25P04", "55006", "55P03", "HYT00", "HYT01");

  /**
   * The file is in use, failed or closed, memory ran out, or another transaction changed the row.
   */
  private static final Set<Integer> H2_OUTAGES =
      Set.of(90007, 90020, 90028, 90031, 90067, 90098, 90108, 90121, 90131, 90135);

  /**
   * Busy, locked, out of memory, interrupted, an I/O error, a full disk and a lost race for the
   * log's lock. SQLite has no SQLSTATE.
   */
  private static final Set<Integer> SQLITE_OUTAGES = Set.of(5, 6, 7, 9, 10, 13, 15);

  /** Too big, a constraint and a type mismatch. */
  private static final Set<Integer> SQLITE_BAD_ROWS = Set.of(18, 19, 20);

  /** Data exceptions, integrity violations, a view's check option and a SIGNAL. */
  private static final Set<String> BAD_ROW_CLASSES = Set.of("22", "23", "44", "45");

  /** A value that was cut or is too large for an index, and a RAISE or ASSERT. */
  private static final Set<String> BAD_ROW_STATES = Set.of("01004", "54000", "P0001", "P0004");

  /** Connections, transactions, logins, names and resources. */
  private static final Set<String> CLASSES_WITHOUT_VALUES =
      Set.of("08", "25", "28", "3D", "3F", "42", "53", "57", "58");

  /** Files, connections, memory, locks, sequences, rights and missing objects. */
  private static final Set<Integer> H2_WITHOUT_VALUES =
      Set.of(
          50200, 90006, 90007, 90020, 90022, 90028, 90031, 90036, 90040, 90067, 90079, 90096, 90097,
          90098, 90108, 90121, 90135);

  /** H2 names a constraint first, and the values after it. */
  private static final Pattern H2_CONSTRAINT =
      Pattern.compile(
          "(?:Check constraint|Referential integrity constraint|Unique index or primary key) violation: \"[\\w.: ]+(?:(?<=\\w)\\([\\w ,]*\\))?|NULL not allowed for column \"\\w+");

  private static final int SQLITE_ERROR = 1;
  private static final Pattern SQLITE_SCHEMA_ERROR =
      Pattern.compile(
          "\\((?:no such (?:table|column|function)|table \\S+ has no column|duplicate column|too many columns|near \"\\w+\": syntax error)");

  private static final Pattern SQLITE_BAD_COLUMNS =
      Pattern.compile("\\((?:too many columns|duplicate column)");

  /**
   * An invalid argument, text or hex string, and the failure of a trigger, a subquery or a
   * function.
   */
  private static final Set<Integer> H2_EXPRESSION_ERRORS =
      Set.of(90003, 90004, 90008, 90014, 90044, 90053, 90105);

  private final Product product;
  private final List<String> secrets;

  JdbcErrors(Product product, StoreSettings settings) {
    this.product = product;
    this.secrets =
        Stream.of(settings.url(), Objects.requireNonNullElse(settings.password(), ""))
            .filter(secret -> !secret.isEmpty())
            .toList();
  }

  @Override
  public boolean hasOutageCode(SQLException failure) {
    SQLException e = first(failure);
    return e instanceof SQLTransientException
        || e instanceof SQLRecoverableException
        || OUTAGE_CLASSES.contains(Faults.stateClass(e))
        || OUTAGE_STATES.contains(String.valueOf(e.getSQLState()))
        || PostgresDriver.isExhaustion(e)
        || (product == Product.H2 && H2_OUTAGES.contains(e.getErrorCode()))
        || (product == Product.SQLITE && SQLITE_OUTAGES.contains(e.getErrorCode()));
  }

  @Override
  public @Nullable Doubt doubtOf(SQLException failure) {
    SQLException e = first(failure);
    if (Faults.isSequenceExhausted(e) || PostgresDriver.isExhaustion(e)) {
      return null;
    }
    boolean outage = hasOutageCode(e);
    if (!outage && blamesRow(e)) {
      return Doubt.NONE;
    }
    if (product == Product.POSTGRESQL) {
      return PostgresMessages.doubtOf(e, outage);
    }
    if (product == Product.SQLITE) {
      return e.getErrorCode() == SQLITE_ERROR && !SQLITE_SCHEMA_ERROR.matcher(message(e)).find()
          ? Doubt.LIKELY_ROW
          : null;
    }
    if (product == Product.H2 && Faults.stateClass(e).equals("90")) {
      return H2_EXPRESSION_ERRORS.contains(e.getErrorCode()) ? Doubt.LIKELY_ROW : null;
    }
    if (outage || SqlStates.doubtOf(e) != Doubt.LIKELY_ROW) {
      return null;
    }
    // An unknown database may give any fault a class of its own.
    return product == Product.H2 || Faults.stateClass(e).equals("21")
        ? Doubt.LIKELY_ROW
        : Doubt.LIKELY_SETUP;
  }

  @Override
  public boolean blamesColumns(SQLException e) {
    return SqlStates.blamesColumns(e)
        || (product == Product.SQLITE && SQLITE_BAD_COLUMNS.matcher(message(e)).find());
  }

  private boolean blamesRow(SQLException e) {
    return e instanceof SQLDataException
        || e instanceof SQLIntegrityConstraintViolationException
        || BAD_ROW_CLASSES.contains(Faults.stateClass(e))
        || BAD_ROW_STATES.contains(String.valueOf(e.getSQLState()))
        || (product == Product.SQLITE && SQLITE_BAD_ROWS.contains(e.getErrorCode()));
  }

  /** Databases do not agree on the code for a duplicate key, so any other refusal may be one. */
  Conflict conflictOf(SQLException failure) {
    SQLException e = first(failure);
    // SQLite's driver shows which constraint failed only as a code's name in the message.
    boolean reference =
        List.of("23503", "23506").contains(String.valueOf(e.getSQLState()))
            || message(e).startsWith("[SQLITE_CONSTRAINT_FOREIGNKEY]");
    return reference ? Conflict.REFERENCE : Conflict.KEY;
  }

  @Override
  public Reason explain(SQLException failure) {
    SQLException e = first(failure);
    String code =
        e.getSQLState() == null ? "code " + e.getErrorCode() : "SQLSTATE " + e.getSQLState();
    return new Reason(withoutValues(e), message(e))
        .map(text -> "The database says: " + text + " (" + code + ")");
  }

  private String withoutValues(SQLException e) {
    String message = message(e);
    if (product == Product.POSTGRESQL) {
      return PostgresMessages.of(e).redacted();
    }
    if (product == Product.SQLITE) {
      // Only a trigger's RAISE and the errors of functions can quote a value.
      boolean mayQuote =
          message.startsWith("[SQLITE_CONSTRAINT_TRIGGER]")
              || (e.getErrorCode() <= SQLITE_ERROR && !SQLITE_SCHEMA_ERROR.matcher(message).find());
      return mayQuote ? "a trigger or an expression raised an error" : message;
    }
    if (CLASSES_WITHOUT_VALUES.contains(Faults.stateClass(e))
        || Faults.isSequenceExhausted(e)
        || (product == Product.H2 && H2_WITHOUT_VALUES.contains(e.getErrorCode()))) {
      return message;
    }
    Matcher start = H2_CONSTRAINT.matcher(message);
    return product == Product.H2 && start.lookingAt()
        ? start.group() + '"'
        : SqlStates.meaning(e.getSQLState());
  }

  /** Any driver may quote its URL, which may hold a password in any syntax. */
  RuntimeException classifyLogin(SQLException e) {
    String said = String.valueOf(first(e).getMessage());
    for (String secret : secrets) {
      said = said.replace(secret, "[hidden]");
    }
    String text = explain(new SQLException(said, e.getSQLState(), e.getErrorCode())).withValues();
    if (product == Product.POSTGRESQL
        && PostgresDriver.serverMessage(e) == null
        && Faults.isTlsRefusal(e)) {
      return FatalException.ofSetting(StoreSettings.URL, text);
    }
    if (Faults.stateClass(e).equals("28") || "08004".equals(e.getSQLState())) {
      return FatalException.ofSetting(StoreSettings.PASSWORD, text);
    }
    return hasOutageCode(e)
        ? new OutageException(text)
        : FatalException.ofSetting(StoreSettings.URL, text);
  }

  /** The database's own words, without the statement that H2 appends. */
  static String message(SQLException failure) {
    String text = Secrets.hide(first(failure).getMessage()).split("; SQL statement:", 2)[0];
    return text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "..." : text;
  }

  /** A batch's own exception may quote all its values, and have no code. */
  private static SQLException first(SQLException e) {
    return e instanceof java.sql.BatchUpdateException
        ? Objects.requireNonNullElse(e.getNextException(), e)
        : e;
  }
}
