package io.penstock.stores.sql.export;

import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import io.penstock.stores.sql.SqlConnection;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SELECT statements of an export, for any SQL store. */
public final class ScanSql {
  static final String QUERY_ALIAS = "penstock_query";

  private ScanSql() {}

  /** What follows FROM. The user's SQL ends its line, in case it ends in a comment. */
  public static String source(Selection selection, UnaryOperator<String> quote) {
    TableName table = selection.table();
    if (table == null) {
      String query = selection.query().strip();
      String bare = query.endsWith(";") ? query.substring(0, query.length() - 1) : query;
      return "(" + bare + "\n) " + quote.apply(QUERY_ALIAS);
    }
    return (selection.withoutHeirs() ? "ONLY " : "") + table.spelled(quote);
  }

  /** Selects something from all rows that the user asked for. */
  public static String selectAll(String what, SqlRelation relation) {
    Selection selection = relation.selection();
    return "SELECT "
        + what
        + " FROM "
        + source(selection, relation::quote)
        + where(filter(selection));
  }

  /** Runs a query for each table's schema and name, and whether that schema is the default. */
  public static List<ListedTable> tables(SqlConnection connection, String query) {
    return connection.query(
        query,
        row ->
            new ListedTable(new TableName(row.getString(1), row.getString(2)), row.getBoolean(3)));
  }

  public static String of(SqlRelation relation, Scan scan) {
    String columns =
        scan.columns().stream().map(relation::output).collect(Collectors.joining(", "));
    return select(columns, relation, scan);
  }

  /** Selects something from the rows of a scan, in their order. */
  public static String select(String what, SqlRelation relation, Scan scan) {
    List<String> sortKeys = scan.order().stream().map(relation::ascending).toList();
    List<String> conditions = conditions(relation, scan);
    String source = source(relation.selection(), relation::quote);
    String limit = "";
    if (scan.rows() instanceof Scan.Sample sample && sample.share() < 1) {
      String clause = relation.sampleClause(sample.share());
      source += clause;
      if (clause.isEmpty()) {
        conditions.add(
            relation.random() + " < " + BigDecimal.valueOf(sample.share()).toPlainString());
      }
    } else if (scan.rows() instanceof Scan.Last) {
      sortKeys = scan.order().stream().map(name -> relation.column(name) + " DESC").toList();
      limit = relation.firstRowOnly();
    } else if (scan.rows() instanceof Scan.All all && all.ties() && !sortKeys.isEmpty()) {
      // Some databases refuse a column that is named twice.
      sortKeys =
          Stream.concat(sortKeys.stream(), relation.tieBreakers(scan.columns()).stream())
              .distinct()
              .toList();
    }
    return "SELECT "
        + what
        + " FROM "
        + source
        + where(conditions)
        + (sortKeys.isEmpty() ? "" : " ORDER BY " + String.join(", ", sortKeys))
        + limit;
  }

  /** Refuses a result whose columns could not be told apart. */
  public static void requireDistinctNames(Selection selection, List<Field> fields) {
    Set<String> seen = new HashSet<>();
    for (Field field : fields) {
      if (!seen.add(field.name())) {
        throw new FatalException(
            "There are two columns named \"%s\" in %s. Rename one with AS."
                .formatted(field.name(), selection));
      }
    }
  }

  /** A read that was prepared for other columns is tried again. */
  public static void requireUnchanged(Relation described, Relation current) {
    if (!current.equals(described)) {
      throw new OutageException("The columns of " + current.selection() + " have just changed");
    }
  }

  /** For a stored position, or a start that the user gave. */
  public static FatalException unfitBound(String column, String text) {
    return new FatalException(
        Reason.of(
            "The position \"%s\" is not a valid value for column \"%s\".",
            text, Reason.plain(column)));
  }

  public static FatalException unreadable(Selection selection, String column, BadRowException e) {
    return new FatalException(
        Reason.of(
            "Cannot export column \"%s\" of %s: %s. Fix the rows or, in any mode but log, export a query that casts the column to text.",
            Reason.plain(column), Reason.plain(selection.toString()), e.reason()));
  }

  public static FatalException missing(Selection selection) {
    return new FatalException(
        "There is no %s. Names are matched exactly, capitals included; write schema.table for a table outside the default schema."
            .formatted(selection));
  }

  private static List<String> conditions(SqlRelation relation, Scan scan) {
    List<String> conditions = filter(relation.selection());
    scan.nullColumns().forEach(name -> conditions.add(relation.column(name) + " IS NULL"));
    scan.order().stream()
        .filter(name -> relation.field(name).nullable())
        .forEach(name -> conditions.add(relation.column(name) + " IS NOT NULL"));
    Scan.Span span = scan.span();
    if (!span.lower().isEmpty()) {
      conditions.add(compare(relation, scan, span.lowerIncluded() ? ">=" : ">", span.lower()));
    }
    if (!span.upper().isEmpty()) {
      conditions.add(compare(relation, scan, "<=", span.upper()));
    }
    return conditions;
  }

  private static String compare(
      SqlRelation relation, Scan scan, String operator, List<String> bound) {
    IntFunction<String> column = i -> relation.column(scan.order().get(i));
    IntFunction<String> value = i -> relation.literal(scan.order().get(i), bound.get(i));
    if (relation.comparesRows()) {
      return tuple(column, bound.size()) + " " + operator + " " + tuple(value, bound.size());
    }
    int last = bound.size() - 1;
    char beyond = operator.charAt(0);
    String condition = column.apply(last) + " " + operator + " " + value.apply(last);
    for (int i = last - 1; i >= 0; i--) {
      condition =
          "%1$s %2$s= %3$s AND (%1$s %2$s %3$s OR (%4$s))"
              .formatted(column.apply(i), beyond, value.apply(i), condition);
    }
    return condition;
  }

  private static String tuple(IntFunction<String> part, int size) {
    return IntStream.range(0, size).mapToObj(part).collect(Collectors.joining(", ", "(", ")"));
  }

  private static List<String> filter(Selection selection) {
    List<String> conditions = new ArrayList<>();
    if (!selection.filter().isBlank()) {
      conditions.add("(" + selection.filter() + "\n)");
    }
    return conditions;
  }

  private static String where(List<String> conditions) {
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }
}
