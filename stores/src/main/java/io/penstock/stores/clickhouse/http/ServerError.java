package io.penstock.stores.clickhouse.http;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.StoreSettings;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An error that the server reported, by its code in ClickHouse's {@code system.errors}. */
public final class ServerError extends RuntimeException {
  public static final int UNKNOWN_TABLE = 60;
  public static final int NO_SUCH_MACRO = 139;
  public static final int SESSION_NOT_FOUND = 372;
  public static final int SESSION_IS_LOCKED = 373;
  public static final int THROWN_BY_QUERY = 395;
  public static final int VIOLATED_CONSTRAINT = 469;
  public static final int ACCESS_DENIED = 497;

  private static final int UNKNOWN_DATABASE = 81;
  private static final Set<Integer> AUTHENTICATION = Set.of(192, 193, 194, 516);
  private static final int MAX_SHOWN = 1000;

  /** Values that cannot be parsed, converted or computed with. */
  private static final Set<Integer> DATA =
      Set.of(
          6,
          25,
          26,
          27,
          38,
          41,
          69,
          70,
          72,
          117,
          128,
          130,
          131,
          153,
          190,
          321,
          349,
          376,
          THROWN_BY_QUERY,
          407,
          441,
          467,
          VIOLATED_CONSTRAINT,
          675,
          676,
          691);

  private static final Set<Integer> PASSING =
      Stream.of(
              // The network, and time-outs.
              List.of(3, 23, 24, 32, 33, 95, 96, 159, 198, 209, 210, 279, 297),
              // Too much at once: queries, connections, memory, threads, parts or mutations.
              List.of(173, 201, 202, 203, 241, 252, 364, 439, 473, 692, 745),
              // Disks and object storage.
              List.of(74, 75, 76, 204, 243, 425, 499, 500),
              // Keeper, read-only replicas and quorums.
              List.of(
                  225, 242, 244, 254, 265, 285, 286, 289, 319, 341, 369, 384, 416, 517, 774, 999),
              // A request has reached another server than the one before it.
              List.of(SESSION_NOT_FOUND, SESSION_IS_LOCKED),
              // A query, a table or the server is being stopped or started.
              List.of(218, 236, 394, 667))
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  /** A column's name is taken or reserved, or a statement lists too many. */
  private static final Set<Integer> BAD_COLUMNS = Set.of(15, 44, 168);

  /** Errors of logins, grants, names, types and syntax. */
  private static final Set<Integer> SETUP =
      Set.of(
          8,
          10,
          15,
          16,
          44,
          46,
          47,
          48,
          50,
          56,
          57,
          UNKNOWN_TABLE,
          62,
          UNKNOWN_DATABASE,
          115,
          164,
          195,
          291,
          452,
          ACCESS_DENIED);

  /** Where the server starts to say what it was working on, which may quote a row. */
  private static final Pattern CONTEXT =
      Pattern.compile("(?s)(Column values:|:? \\(?[Ww]hile |:? \\(at row |\\(in query).*");

  private static final Pattern NAME = Pattern.compile("\\(([A-Z_]+)\\)(?: \\(version .*)?\\s*\\z");

  private final int code;
  private final String text;

  public ServerError(int code, String text) {
    super(
        text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text,
        null,
        false,
        false);
    this.code = code;
    this.text = text;
  }

  /** The code of the error that a failure is or was made from, or 0. */
  public static int codeOf(RuntimeException failure) {
    return (failure instanceof ServerError ? failure : failure.getCause())
            instanceof ServerError error
        ? error.code
        : 0;
  }

  public int code() {
    return code;
  }

  public String text() {
    return text;
  }

  public boolean blamesData() {
    // Functions raise all manner of codes. One that lacks its dictionary fails for every row.
    return DATA.contains(code)
        || (text.contains("while executing 'FUNCTION")
            && !PASSING.contains(code)
            && !SETUP.contains(code)
            && !text.toLowerCase(Locale.ROOT).contains("dictionary"));
  }

  public Reason reason() {
    String message = String.valueOf(getMessage());
    Matcher name = NAME.matcher(text);
    String suffix = name.find() ? " (" + name.group(1) + ")" : "";
    boolean startsWithoutValues =
        code == VIOLATED_CONSTRAINT
            || Stream.of(SETUP, AUTHENTICATION, PASSING).anyMatch(codes -> codes.contains(code));
    if (!startsWithoutValues) {
      return new Reason("Code: " + code + suffix, message);
    }
    Matcher context = CONTEXT.matcher(message);
    return new Reason(
        context.find() ? message.substring(0, context.start()).strip() + suffix : message, message);
  }

  /** The failure that this is unless a row is to blame. */
  public RuntimeException toFailure() {
    Reason message = Reason.of("ClickHouse answered: %s", reason());
    if (PASSING.contains(code)) {
      return new OutageException(message, this);
    }
    if (BAD_COLUMNS.contains(code) || text.contains("Max query size exceeded")) {
      return FatalException.ofColumns(message, this);
    }
    if (AUTHENTICATION.contains(code)) {
      return FatalException.ofSetting(StoreSettings.PASSWORD, message.redacted());
    }
    return code == UNKNOWN_DATABASE
        ? FatalException.ofSetting(StoreSettings.URL, message.redacted())
        : new FatalException(message, this);
  }
}
