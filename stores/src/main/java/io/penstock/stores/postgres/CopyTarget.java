package io.penstock.stores.postgres;

import io.penstock.spi.store.Change;
import io.penstock.stores.sql.ChangeSql;
import io.penstock.stores.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a COPY goes: straight into some of a table's columns or, for changes and where COPY cannot
 * do the job, into a temporary table. There the columns are named by their index in the table, and
 * changes have their number in a last column, {@code n}.
 */
final class CopyTarget {
  private final PostgresTable table;
  private final List<Integer> columns;
  private final @Nullable Change change;
  private final boolean staged;
  private final String identity;
  private @Nullable String stage;

  CopyTarget(PostgresTable table, List<Integer> columns, @Nullable Change change) {
    this.table = table;
    this.columns = columns;
    this.change = change;
    // COPY has no way to name an empty list of columns.
    this.staged =
        change != null
            || table.needsInsert()
            || columns.isEmpty()
            || columns.stream().anyMatch(column -> typeOf(column).needsCast());
    this.identity =
        table.name() + " " + change + ChangeSql.list(columns, c -> c + " " + typeOf(c).sqlName());
  }

  PostgresTable table() {
    return table;
  }

  List<Integer> columns() {
    return columns;
  }

  /** Null for plain inserts. */
  @Nullable Change change() {
    return change;
  }

  String nameOf(int column) {
    return table.columns().get(column).name();
  }

  PostgresType typeOf(int column) {
    return table.attributes().get(column).type();
  }

  boolean isStaged() {
    return staged;
  }

  /** Equal for targets whose packets can share a COPY. */
  String identity() {
    return identity;
  }

  String copyStatement() {
    String list = ChangeSql.list(columns, staged ? c -> "c" + c : this::quotedName);
    if (change != null) {
      list += columns.isEmpty() ? "n" : ", n";
    }
    return "COPY %s %s FROM STDIN (FORMAT binary)"
        .formatted(
            staged ? stage() : table.qualifiedName(), list.isEmpty() ? "" : "(" + list + ")");
  }

  /** All targets in a table share one stage, since each holds several locks until the commit. */
  String stage() {
    if (stage == null) {
      byte[] definition = (table.name() + stageColumns()).getBytes(StandardCharsets.UTF_8);
      stage = "pg_temp." + Sql.quote("penstock_" + UUID.nameUUIDFromBytes(definition));
    }
    return stage;
  }

  String createStage() {
    return "CREATE TEMPORARY TABLE IF NOT EXISTS %s (%s) ON COMMIT DROP"
        .formatted(stage(), stageColumns());
  }

  /** The statements for staged rows, or for the one in a variable if {@code from} is null. */
  ChangeSql sql(@Nullable String from) {
    Change what = change != null ? change : Change.insert(columns);
    return new ChangeSql(table.qualifiedName(), what, this::quotedName, this::stagedValue, from);
  }

  String stagedValue(int column) {
    PostgresType type = typeOf(column);
    return "s.c" + column + (type.needsCast() ? "::" + type.sqlName() : "");
  }

  private String stageColumns() {
    if (change == null && columns.isEmpty()) {
      return "";
    }
    return IntStream.range(0, table.columns().size())
        .mapToObj(c -> "c" + c + " " + typeOf(c).stagedAs() + ", ")
        .collect(Collectors.joining("", "", "n int4"));
  }

  private String quotedName(int column) {
    return Sql.quote(nameOf(column));
  }
}
