package io.penstock.stores.sql;

import io.penstock.spi.store.screen.Constraint;
import io.penstock.spi.store.screen.Probe;
import io.penstock.spi.store.screen.Question;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Answers probes in standard SQL. Staged rows are joined only to stored rows, by an index, and
 * never to each other: a planner that has no statistics on them may choose a quadratic plan.
 */
public final class Screening {
  /** What each store does in its own way. */
  public interface Stage {
    /**
     * Puts the probe's rows in a temporary table whose columns compare as the table's own do.
     *
     * @return a table expression with the columns {@code c<index in the table>}, {@code n} and
     *     {@code k}
     */
    String load(Probe probe) throws SQLException;

    /** The same rows, for a query that already reads them once. */
    default String again(Probe probe, String loaded) throws SQLException {
      return loaded;
    }

    default String quote(String column) {
      return Sql.quote(column);
    }

    /**
     * A clause that makes a query wait for a transaction which is changing the unique values of a
     * row {@code t}, as a write of such a value would.
     */
    default String awaitingHolders(Probe probe) {
      return "";
    }

    /** A column's value in the form in which a foreign key tells whether it has changed. */
    default String asReferenced(Probe probe, int column, String value) {
      return value;
    }

    /**
     * A query for the row ({@link Question#INCOMPLETE}, 0) if the query before it only warned of
     * what would fail a write. It is null if the store makes no such difference.
     */
    default @Nullable String warningsQuery() {
      return null;
    }

    /** Puts statements around the queries, so that they keep none of the locks that they take. */
    default String releasingLocks(String queries) {
      return queries;
    }

    /** Whether queries can be joined by semicolons, to take one round trip. */
    default boolean takesScripts() {
      return true;
    }
  }

  /** A query for rows and their answers. */
  private record Query(Question question, String sql) {}

  private final SqlConnection connection;
  private final Stage stage;
  private final IdentityHashMap<Probe, String> loaded = new IdentityHashMap<>();

  public Screening(SqlConnection connection, Stage stage) {
    this.connection = connection;
    this.stage = stage;
  }

  public void answer(List<Probe> probes) throws SQLException {
    for (Probe probe : probes) {
      loaded.put(probe, stage.load(probe));
    }
    List<Query> queries = new ArrayList<>();
    for (Probe probe : probes) {
      for (Question question : probe.questions()) {
        queries.add(new Query(question, new Queries(probe, question).first()));
        String warnings = stage.warningsQuery();
        if (warnings != null && question.kind() == Question.Kind.FAILS) {
          queries.add(new Query(question, warnings));
        }
      }
    }
    run(queries);
    // Values are seldom taken, so their holders are looked for only then.
    queries.clear();
    for (Probe probe : probes) {
      for (Question question : probe.questions()) {
        if (question.kind() == Question.Kind.TAKEN
            && !question.answers().isEmpty()
            && !probe.key().isEmpty()) {
          queries.add(new Query(question, new Queries(probe, question).holders()));
        }
      }
    }
    run(queries);
  }

  private void run(List<Query> queries) throws SQLException {
    int step = stage.takesScripts() ? queries.size() : 1;
    for (int from = 0; from < queries.size(); from += step) {
      List<Query> script = queries.subList(from, from + step);
      try (Statement statement = connection.jdbc().createStatement()) {
        statement.setEscapeProcessing(false);
        String sql = script.stream().map(Query::sql).collect(Collectors.joining("; "));
        boolean hasRows = statement.execute(stage.releasingLocks(sql));
        while (!hasRows && statement.getUpdateCount() != -1) {
          hasRows = statement.getMoreResults();
        }
        for (Query query : script) {
          try (ResultSet rows = statement.getResultSet()) {
            while (rows.next()) {
              query.question().answers().put(rows.getInt(1), rows.getInt(2));
            }
          }
          statement.getMoreResults();
        }
      }
    }
  }

  /** The SQL of one question, in which {@code s} is a staged row and {@code t} a stored one. */
  private final class Queries {
    private final Probe probe;
    private final Question question;
    private final String rows;
    private final String table;
    private final List<Integer> columns;

    Queries(Probe probe, Question question) {
      this.probe = probe;
      this.question = question;
      this.rows = Objects.requireNonNull(loaded.get(probe));
      this.table = probe.constraints().table();
      this.columns = question.constraint().columns();
    }

    String first() throws SQLException {
      return switch (question.kind()) {
        case FAILS -> fails((Constraint.Check) question.constraint());
        case SHARED -> shared();
        case TAKEN ->
            "SELECT s.n, %s FROM %s s JOIN %s t ON %s%s"
                    .formatted(
                        Question.NONE,
                        rows,
                        table,
                        equal(columns),
                        probe.key().isEmpty()
                            ? ""
                            : " WHERE (" + equal(probe.key()) + ") IS NOT TRUE")
                + stage.awaitingHolders(probe);
        case ALTERS -> alters();
        case ORPHAN -> orphans((Constraint.Reference) question.constraint());
        case STORED_PARENT -> storedParents((Constraint.Reference) question.constraint());
      };
    }

    String holders() throws SQLException {
      String taken =
          question.answers().keySet().stream()
              .map(String::valueOf)
              .collect(Collectors.joining(","));
      return keysAmong(
          probe, probe.key(), probe.key(), equal(columns) + " WHERE s.n IN (" + taken + ")");
    }

    private String fails(Constraint.Check check) {
      String named =
          columns.stream()
              .map(column -> ", s.c" + column + " AS " + name(column))
              .collect(Collectors.joining());
      return "SELECT penstock_n, 0 FROM (SELECT s.n AS penstock_n%s FROM %s s) t WHERE NOT (%s)"
          .formatted(named, rows, check.condition());
    }

    private String alters() {
      String differs =
          columns.stream()
              .map(
                  c ->
                      "(%1$s IS NOT NULL AND (%1$s = %2$s) IS NOT TRUE)"
                          .formatted(
                              stage.asReferenced(probe, c, "t." + name(c)),
                              stage.asReferenced(probe, c, "s.c" + c)))
              .collect(Collectors.joining(" OR "));
      return "SELECT s.n, 0 FROM %s s JOIN %s t ON %s WHERE %s"
          .formatted(rows, table, equal(probe.key()), differs);
    }

    private String shared() {
      String group = "OVER (PARTITION BY " + ChangeSql.list(columns, c -> "s.c" + c) + ")";
      return ("SELECT n, first_n FROM (SELECT s.n, MIN(s.n) %1$s AS first_n,"
              + " MIN(s.k) %1$s AS low_k, MAX(s.k) %1$s AS high_k FROM %2$s s WHERE %3$s) g"
              + " WHERE low_k <> high_k")
          .formatted(group, rows, areNotNull());
    }

    private String orphans(Constraint.Reference reference) {
      String isParent =
          IntStream.range(0, columns.size())
              .mapToObj(
                  i ->
                      "p."
                          + stage.quote(reference.parentColumns().get(i))
                          + " = s.c"
                          + columns.get(i))
              .collect(Collectors.joining(" AND "));
      String isStored =
          probe.key().isEmpty()
              ? "0"
              : "COALESCE((SELECT MAX(1) FROM %s t WHERE %s AND %s), 0)"
                  .formatted(table, equal(probe.key()), equal(columns));
      return "SELECT s.n, %s FROM %s s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)"
          .formatted(isStored, rows, areNotNull(), reference.parent(), isParent);
    }

    private String storedParents(Constraint.Reference reference) throws SQLException {
      Probe parent = Objects.requireNonNull(question.parent());
      List<String> names = parent.table().columns().stream().map(c -> c.name()).toList();
      List<Integer> referenced = reference.parentColumns().stream().map(names::indexOf).toList();
      return keysAmong(parent, referenced, columns, equal(probe.key()));
    }

    /**
     * Finds the key of the other probe that some columns of each row's stored match are equal to.
     */
    private String keysAmong(Probe other, List<Integer> key, List<Integer> stored, String match)
        throws SQLException {
      String others = Objects.requireNonNull(loaded.get(other));
      List<Integer> parts = IntStream.range(0, key.size()).boxed().toList();
      return ("SELECT n, k FROM (SELECT n, MAX(k) OVER (PARTITION BY %s) AS k FROM"
              + " (SELECT %s, s.n, -1 AS k FROM %s s JOIN %s t ON %s"
              + " UNION ALL SELECT %s, -1, o.k FROM %s o) u) g WHERE n >= 0 AND k >= 0")
          .formatted(
              ChangeSql.list(parts, i -> "v" + i),
              ChangeSql.list(parts, i -> "t." + name(stored.get(i)) + " AS v" + i),
              rows,
              table,
              match,
              ChangeSql.list(key, column -> "o.c" + column),
              other == probe ? stage.again(other, others) : others);
    }

    private String equal(List<Integer> compared) {
      return compared.stream()
          .map(column -> "t." + name(column) + " = s.c" + column)
          .collect(Collectors.joining(" AND "));
    }

    private String areNotNull() {
      return columns.stream()
          .map(column -> "s.c" + column + " IS NOT NULL")
          .collect(Collectors.joining(" AND "));
    }

    private String name(int column) {
      return stage.quote(probe.table().columns().get(column).name());
    }
  }
}
