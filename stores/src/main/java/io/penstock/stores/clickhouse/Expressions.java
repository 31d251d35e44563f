package io.penstock.stores.clickhouse;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What can be told from the text of an expression, as the server spells it. */
final class Expressions {
  /** A dictionary can be reloaded, and the clock's functions need no parentheses. */
  private static final Pattern VOLATILE =
      Pattern.compile(
          "(?i)\\b(now\\w*|yesterday|utc_?timestamp|rand\\w*|generate\\w+|dictGet\\w*|joinGet\\w*)\\("
              + "|(?<![\\w'`.])(now|today|curdate|current_?(date|time|timestamp)|localtime(stamp)?)\\b");

  private Expressions() {}

  /** Whether it may differ each time. */
  static boolean isVolatile(String expression) {
    return VOLATILE.matcher(expression).find();
  }

  static boolean isConstant(String expression, Set<String> columns) {
    return !isVolatile(expression)
        && columns.stream().noneMatch(column -> names(expression, column));
  }

  static boolean names(String expression, String column) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?![\\w(])")
        .matcher(expression)
        .find();
  }

  /** The columns that an expression names, and those that their defaults name. */
  static Set<String> columnsOf(String expression, Map<String, String> defaults) {
    Set<String> found = new HashSet<>();
    addColumnsOf(expression, defaults, found);
    return found;
  }

  private static void addColumnsOf(
      String expression, Map<String, String> defaults, Set<String> found) {
    if (expression.isEmpty()) {
      return;
    }
    defaults.forEach(
        (column, itsDefault) -> {
          if (names(expression, column) && found.add(column)) {
            addColumnsOf(itsDefault, defaults, found);
          }
        });
  }
}
