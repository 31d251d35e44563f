package io.penstock.stores.jdbc;

import io.penstock.spi.failure.BadRowException.Conflict;
import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.store.StoreSettings;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite's own error codes, and which of its messages may hold values. */
final class SqliteErrors extends JdbcErrors {
  /**
   * Busy, locked, out of memory, interrupted, an I/O error, a full disk and a lost race for the
   * log's lock. SQLite has no SQLSTATE.
   */
  private static final Set<Integer> OUTAGES = Set.of(5, 6, 7, 9, 10, 13, 15);

  /** Too big, a constraint and a type mismatch. */
  private static final Set<Integer> BAD_ROWS = Set.of(18, 19, 20);

  private static final int SQLITE_ERROR = 1;

  private static final Pattern SCHEMA_ERROR =
      Pattern.compile(
          "\\((?:no such (?:table|column|function)|table \\S+ has no column|duplicate column|too many columns|near \"\\w+\": syntax error)");

  private static final Pattern BAD_COLUMNS =
      Pattern.compile("\\((?:too many columns|duplicate column)");

  SqliteErrors(StoreSettings settings) {
    super(settings);
  }

  @Override
  public boolean hasOutageCode(SQLException e) {
    return super.hasOutageCode(e) || OUTAGES.contains(first(e).getErrorCode());
  }

  @Override
  public boolean blamesColumns(SQLException e) {
    return super.blamesColumns(e) || BAD_COLUMNS.matcher(message(e)).find();
  }

  @Override
  boolean blamesRow(SQLException e) {
    return super.blamesRow(e) || BAD_ROWS.contains(e.getErrorCode());
  }

  @Override
  @Nullable Doubt doubtOfUnclear(SQLException e, boolean outage) {
    return e.getErrorCode() == SQLITE_ERROR && !SCHEMA_ERROR.matcher(message(e)).find()
        ? Doubt.LIKELY_ROW
        : null;
  }

  /** The driver shows which constraint failed only as a code's name in the message. */
  @Override
  Conflict conflictOf(SQLException e) {
    return message(e).startsWith("[SQLITE_CONSTRAINT_FOREIGNKEY]")
        ? Conflict.REFERENCE
        : Conflict.KEY;
  }

  /** Only a trigger's RAISE and the errors of functions can quote a value. */
  @Override
  String withoutValues(SQLException e) {
    String message = message(e);
    boolean mayQuote =
        message.startsWith("[SQLITE_CONSTRAINT_TRIGGER]")
            || (e.getErrorCode() <= SQLITE_ERROR && !SCHEMA_ERROR.matcher(message).find());
    return mayQuote ? "a trigger or an expression raised an error" : message;
  }
}
