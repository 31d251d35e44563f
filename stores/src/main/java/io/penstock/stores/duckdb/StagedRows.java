package io.penstock.stores.duckdb;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.Change;
import io.penstock.stores.sql.ChangeSql;
import io.penstock.stores.sql.KeyConditions;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A temporary table of rows on their way to a target. Columns are named by their index there. */
record StagedRows(SqlConnection connection, AppendTarget target, String name) {
  void create() {
    connection.execute(
        "CREATE TEMPORARY TABLE %s (%s)"
            .formatted(
                name,
                ChangeSql.list(
                    target.change().columns(),
                    c -> "c" + c + " " + target.table().types().get(c).appendedAs())));
  }

  /** Applies the rows, of which there are so many, and drops them. */
  void apply(long rows, Runnable abortCheck) throws SQLException {
    Change change = target.change();
    String all = "temp.main." + name;
    if (change.action() == Change.Action.DELETE_ONE
        || (change.action() != Change.Action.INSERT
            && target.table().hasCrossRowDependencies(change.key()))) {
      for (long row = 0; row < rows; row++) {
        abortCheck.run();
        applyFrom("(SELECT * FROM %s LIMIT 1 OFFSET %s)".formatted(all, row));
      }
    } else {
      applyFrom(all);
    }
    connection.execute("DROP TABLE " + all);
  }

  private void applyFrom(String rows) throws SQLException {
    DuckDbTable table = target.table();
    ChangeSql sql =
        new ChangeSql(
            table.quoted(),
            target.change(),
            column -> Sql.quote(table.columns().get(column).name()),
            column -> table.types().get(column).selectStaged("s.c" + column),
            rows);
    Change.Action action = target.change().action();
    if (action == Change.Action.DELETE_ONE) {
      deleteOne(sql);
      return;
    }
    if (action == Change.Action.AMEND && connection.findsAny(sql.selectNew())) {
      throw new BadRowException(Change.NO_ROW_TO_AMEND);
    }
    List<String> update =
        sql.change().valueColumns().isEmpty() || action == Change.Action.INSERT
            ? List.of()
            : List.of(sql.update(sql.change().valueColumns()));
    String insertNew = sql.insert("") + " WHERE " + sql.isNew();
    List<String> statements =
        switch (action) {
          case INSERT -> List.of(sql.insert(""));
          case UPSERT -> update.isEmpty() ? List.of(insertNew) : List.of(update.get(0), insertNew);
          case IGNORE -> List.of(insertNew);
          case UPDATE, AMEND, SOFT_DELETE -> update;
          case DELETE -> List.of(sql.delete());
          case DELETE_ONE, TRUNCATE ->
              throw new IllegalStateException("No set of rows can " + action);
        };
    for (String statement : statements) {
      connection.executeUnclassified(statement);
    }
  }

  private void deleteOne(ChangeSql sql) throws SQLException {
    if (target.table().columns().stream()
        .anyMatch(column -> column.name().equalsIgnoreCase("rowid"))) {
      throw new FatalException(
          "The source of table "
              + target.table().name()
              + " has no key, and its column rowid hides the number by which DuckDB tells equal rows apart. Rename the column.");
    }
    KeyConditions key = sql.keyConditions();
    String equal =
        key.matching(
            (column, stored, incoming) ->
                "%1$s IS NOT DISTINCT FROM cast_to_type(%2$s, %1$s)".formatted(stored, incoming));
    String order =
        key.identicalFirst(
            (column, stored, incoming) ->
                "encode(%1$s::VARCHAR) = encode(cast_to_type(%2$s, %1$s)::VARCHAR)"
                    .formatted(stored, incoming));
    String delete =
        "DELETE FROM %1$s WHERE rowid = (SELECT t.rowid FROM %1$s AS t, %2$s AS s WHERE %3$s%4$s LIMIT 1)"
            .formatted(sql.table(), sql.from(), equal, order);
    try (Statement statement = connection.jdbc().createStatement()) {
      if (statement.executeUpdate(delete) == 0) {
        throw new BadRowException(Change.NO_EQUAL_ROW);
      }
    }
  }
}
