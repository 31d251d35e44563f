package io.penstock.stores.clickhouse;

import io.penstock.stores.clickhouse.type.TypeSpelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells which results of a materialized view may come from a table other than the one that feeds
 * it. What cannot be traced counts as such.
 */
final class ViewLookups {
  private static final Pattern TEXT = Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'");

  /** The server spells each table with its database, which tells it from a WITH query. */
  private static final String TABLE = "(?:\\w++|`[^`]*+`)\\.(?!\\d)[^\\s,)]++";

  private static final Pattern SOURCE =
      Pattern.compile(" FROM (" + TABLE + "|\\w++\\((?!SELECT ))");
  private static final Pattern SECOND_SOURCE =
      Pattern.compile(
          "(?<!ARRAY) JOIN | FROM [^\\s(]++(?: AS \\S++| FINAL)*+(?<=,)| IN \\(?" + TABLE);
  private static final Pattern SOURCE_AFTER_SUBQUERY =
      Pattern.compile("\\)(?: AS [^\\s,]++)?, " + TABLE);

  /** Unlike one that stands for a table, it reads what is stored, even from the feeding table. */
  private static final Pattern SUBQUERY_AS_VALUE =
      Pattern.compile("(?<!FROM | AS |UNION ALL )\\((SELECT|WITH) ");

  private static final Pattern STAR =
      Pattern.compile("\\*(,| FROM | EXCEPT| REPLACE| APPLY)|COLUMNS\\(");
  private static final Pattern UNTRACEABLE_LIST =
      Pattern.compile("SELECT | APPLY| REPLACE|COLUMNS\\(");
  private static final Pattern OTHER_ROWS = Pattern.compile(" UNION | (RIGHT|FULL) (\\w+ )*JOIN ");
  private static final Pattern HEAD =
      Pattern.compile(
          "SELECT (?:DISTINCT )?(.*?) FROM (?:[^\\s.(]++\\.)?([^\\s,(]++)(?: AS ([^\\s,]++))?");
  private static final Pattern ITEM = Pattern.compile("(?:.* AS |[^\\s.(]++\\.)([^\\s(]++)");
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w.])(?:[A-Za-z_]|`[^`]*+`)(?:[\\w.]|`[^`]*+`)*+(?!\\()");
  private static final Set<String> KEYWORDS =
      Set.of("AND", "OR", "NOT", "IS", "IN", "LIKE", "ILIKE", "NULL", "true", "false");

  private final String select;
  private final Set<String> ownColumns;
  private final Map<String, String> expressions = new HashMap<>();

  private final boolean readsOtherTables;

  /** What the query calls the feeding table; null if its list of columns cannot be traced. */
  private final @Nullable String ownName;

  ViewLookups(String spelled, Set<String> ownColumns) {
    this.select = TEXT.matcher(spelled).replaceAll("''");
    this.ownColumns = ownColumns;
    this.readsOtherTables = readsOtherTables(select);
    this.ownName = readList(select, expressions);
  }

  boolean mayLookUp(String result) {
    return readsOtherTables
        && (Expressions.names(select, result) || STAR.matcher(select).find())
        && (ownName == null || !isOwn(result, new HashSet<>()));
  }

  /** Adds each named result's expression, and returns the feeding table's name if all is clear. */
  private static @Nullable String readList(String select, Map<String, String> expressions) {
    Matcher head = HEAD.matcher(select);
    if (!head.lookingAt()
        || select.indexOf(" FROM ") != head.end(1)
        || UNTRACEABLE_LIST.matcher(head.group(1)).find()
        || OTHER_ROWS.matcher(select).find()) {
      return null;
    }
    String ownName = unquoted(head.group(3) == null ? head.group(2) : head.group(3));
    for (String item : TypeSpelling.of("(" + head.group(1) + ")").arguments()) {
      if (item.contains(".*") && !unquoted(item).startsWith(ownName + ".*")) {
        return null;
      }
      Matcher named = ITEM.matcher(item);
      if (named.matches()) {
        expressions.put(unquoted(named.group(1)), item.replaceFirst(" AS \\S++$", ""));
      }
    }
    return ownName;
  }

  private static boolean readsOtherTables(String select) {
    List<String> sources = SOURCE.matcher(select).results().map(found -> found.group(1)).toList();
    return SECOND_SOURCE.matcher(select).find()
        || Set.copyOf(sources).size() > 1
        || (sources.size() > 1 && SUBQUERY_AS_VALUE.matcher(select).find())
        || (select.contains(" FROM (")
            && SOURCE_AFTER_SUBQUERY.matcher(select).find(select.lastIndexOf(" FROM ")));
  }

  /** A name that both tables have is the left one's, which is the feeding table. */
  private boolean isOwn(String name, Set<String> traced) {
    String expression = expressions.get(name);
    if (expression != null && traced.add(name)) {
      return NAME.matcher(expression)
          .results()
          .map(found -> unquoted(found.group()))
          .allMatch(part -> KEYWORDS.contains(part) || isOwn(part, new HashSet<>(traced)));
    }
    String[] parts = name.split("\\.", 2);
    if (parts.length == 2 && parts[0].equals(ownName)) {
      return ownColumns.contains(parts[1]);
    }
    return ownColumns.contains(name) && (expression != null || !isAlias(name));
  }

  private boolean isAlias(String name) {
    return Pattern.compile(" AS `?" + Pattern.quote(name) + "\\b").matcher(select).find();
  }

  private static String unquoted(String name) {
    return name.replace("`", "");
  }
}
