package io.penstock.stores.clickhouse;

import io.penstock.stores.clickhouse.type.TypeSpelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SELECT of a materialized view, as the server spells it. */
final class ViewQuery {
  private static final Pattern PLAIN = Pattern.compile("SELECT (.*?) FROM .*");
  private static final Pattern ALIASED = Pattern.compile("(.*) AS (\\w+|`[^`]*`)");
  private static final Pattern ALIAS = Pattern.compile(" AS ");

  private static final Pattern ALL_COLUMNS = Pattern.compile("\\*(,| FROM )");

  private final String select;

  private final Map<String, String> aliases = new HashMap<>();

  /** Whether the list of columns is all that gives names to values. */
  private final boolean traceable;

  ViewQuery(String select) {
    this.select = select;
    Matcher plain = PLAIN.matcher(select);
    boolean single = plain.matches() && select.lastIndexOf("SELECT ") == 0;
    // A FROM inside a string would leave its quote open.
    List<String> items =
        single && select.indexOf(" FROM ") == select.lastIndexOf(" FROM ")
            ? TypeSpelling.of("(" + plain.group(1) + ")").arguments()
            : List.of();
    for (String item : items) {
      Matcher aliased = ALIASED.matcher(item);
      if (aliased.matches()) {
        aliases.put(aliased.group(2).replace("`", ""), aliased.group(1));
      }
    }
    traceable =
        !items.isEmpty()
            && !select.contains(" APPLY")
            && ALIAS.matcher(select).results().count() == aliases.size();
  }

  /** Whether it gives a value to this column, which is one of the view's own. */
  boolean fills(String column) {
    return Expressions.names(select, column) || ALL_COLUMNS.matcher(select).find();
  }

  /** SQL that has all the functions and source columns on which these results may depend. */
  String originsOf(Set<String> results) {
    if (results.isEmpty()) {
      return "";
    }
    List<String> origins = new ArrayList<>(traceable ? List.of() : List.of(select));
    results.stream().filter(name -> !traceable || !aliases.containsKey(name)).forEach(origins::add);
    Expressions.columnsOf(String.join(", ", results), aliases).stream()
        .map(aliases::get)
        .forEach(origins::add);
    return String.join(", ", origins);
  }
}
