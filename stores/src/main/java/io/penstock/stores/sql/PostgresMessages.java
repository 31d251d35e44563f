package io.penstock.stores.sql;

import io.penstock.spi.failure.BadRowException.Doubt;
import io.penstock.spi.failure.Reason;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.ServerErrorMessage;

/** Reads the fields of PostgreSQL's errors: where one arose, and whether it quotes values. */
public final class PostgresMessages {
  /** The server's own primary messages of these classes name only objects and limits. */
  private static final Set<String> CLASSES_WITHOUT_VALUES =
      Set.of(
          "08", "0A", "23", "25", "28", "2B", "3D", "3F", "40", "42", "44", "53", "54", "55", "57",
          "58");

  /** In these classes the detail quotes the row or its key. */
  private static final Set<String> CLASSES_WITH_ROW_DETAIL = Set.of("23", "42", "44");

  /** Input functions, such as that of tsquery, raise these too, and quote their input. */
  private static final Set<String> SYNTAX_ERRORS = Set.of("42601", "42602", "42622");

  /** The source files in which procedural languages raise an error with its author's text. */
  private static final Pattern RAISING_FILES = Pattern.compile("plpy_.*|plperl.*|pltcl.*|plv8.*");

  private static final Set<String> RAISING_ROUTINES = Set.of("exec_stmt_raise", "exec_stmt_assert");

  /** The innermost function of a context, as in "PL/pgSQL function audit() line 3 at RAISE". */
  private static final Pattern FUNCTION = Pattern.compile("(?m)^PL/pgSQL \\S+ ([\\w.]+)\\(");

  /** A named function in a context. The block in which changes are applied has no parentheses. */
  private static final Pattern USERS_FUNCTION =
      Pattern.compile("(?m)^(PL/\\S+ \\S+ [^\\s(]+\\(|(SQL|PL/\\S+) function \")");

  private PostgresMessages() {}

  /** The message and its detail. */
  public static Reason of(SQLException e) {
    ServerErrorMessage message = PostgresDriver.serverMessage(e);
    if (message == null) {
      String text = String.valueOf(e.getMessage());
      return Faults.stateClass(e).equals("22")
          ? new Reason(SqlStates.meaning(e.getSQLState()), text)
          : Reason.plain(text);
    }
    String primary = String.valueOf(message.getMessage());
    String whole = message.getDetail() == null ? primary : primary + ": " + message.getDetail();
    if (mayQuoteValues(e, message)) {
      return new Reason(summarize(e, message), whole);
    }
    return new Reason(
        CLASSES_WITH_ROW_DETAIL.contains(Faults.stateClass(e)) ? primary : whole, whole);
  }

  /**
   * For an error of a statement with rows whose code does not blame a row: whether a trigger or an
   * expression may have raised it for one row all the same. Null if not.
   */
  public static @Nullable Doubt doubtOf(SQLException e, boolean hasOutageCode) {
    ServerErrorMessage message = PostgresDriver.serverMessage(e);
    // A trigger that raises the code of an outage asks for a retry, or passes a real one on.
    if (message == null || hasOutageCode) {
      return null;
    }
    if (isRaised(message)) {
      return Doubt.LIKELY_ROW;
    }
    // A missing grant hits all rows of a kind, such as all deletes, while others load.
    if ("42501".equals(e.getSQLState())) {
      return null;
    }
    if (isBadInputText(e, message)) {
      return Doubt.LIKELY_ROW;
    }
    boolean inUsersCode = USERS_FUNCTION.matcher(String.valueOf(message.getWhere())).find();
    Doubt doubt = SqlStates.doubtOf(e);
    return inUsersCode || doubt == Doubt.LIKELY_ROW || Faults.stateClass(e).equals("XX")
        ? doubt
        : null;
  }

  private static boolean isBadInputText(SQLException e, ServerErrorMessage message) {
    return SYNTAX_ERRORS.contains(String.valueOf(e.getSQLState()))
        && message.getPosition() == 0
        && message.getInternalPosition() == 0;
  }

  /** Whether a function's author chose the error's code and text. */
  private static boolean isRaised(ServerErrorMessage message) {
    return RAISING_ROUTINES.contains(String.valueOf(message.getRoutine()))
        || RAISING_FILES.matcher(String.valueOf(message.getFile())).matches();
  }

  private static boolean mayQuoteValues(SQLException e, ServerErrorMessage message) {
    // Dynamic SQL can have a value in any name.
    return isRaised(message)
        || String.valueOf(message.getWhere()).contains("EXECUTE")
        || !(CLASSES_WITHOUT_VALUES.contains(Faults.stateClass(e)) || Faults.isSequenceExhausted(e))
        || isBadInputText(e, message);
  }

  private static String summarize(SQLException e, ServerErrorMessage message) {
    Matcher function = FUNCTION.matcher(String.valueOf(message.getWhere()));
    boolean isNamed = function.find();
    if (isRaised(message)) {
      return (isNamed ? "function " + function.group(1) : "a trigger or function")
          + " raised an error";
    }
    return SqlStates.meaning(e.getSQLState())
        + (isNamed ? ", in function " + function.group(1) : "");
  }
}
