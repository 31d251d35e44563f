package io.penstock.stores.postgres;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.stores.sql.ChangeSql;
import io.penstock.stores.sql.KeyConditions;
import io.penstock.stores.sql.PostgresRows;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The PL/pgSQL that applies one kind of change: to a set of staged rows, or to a single one. */
final class ChangeStatements {
  static final String OVERRIDE = " OVERRIDING SYSTEM VALUE";

  private final CopyTarget target;
  private final PostgresTable table;
  private final Change change;
  private final boolean needsOrder;

  ChangeStatements(CopyTarget target) {
    this.target = target;
    this.table = target.table();
    this.change = Objects.requireNonNull(target.change());
    this.needsOrder = !change.isSet() && table.hasCrossRowDependencies(change.key());
  }

  /** Only an INSERT takes a set of rows in a given order, which cross-row dependencies need. */
  boolean takesSets() {
    if (change.action() == Change.Action.DELETE_ONE) {
      return false;
    }
    return !needsOrder
        || (change.action() == Change.Action.INSERT && !table.acceptsLaterParents())
        || (usesOnConflict() && !table.checksAfterStatement());
  }

  /** The statements for the rows of {@code from}, or for the variable {@code s} if that is null. */
  String statements(@Nullable String from) {
    String lock = "PERFORM " + PostgresRows.excludeWriters(Integer.toString(table.oid())) + "; ";
    return (change.excludesWriters() ? lock : "") + apply(from);
  }

  private String apply(@Nullable String from) {
    ChangeSql sql = target.sql(from);
    String order = from == null ? "" : " ORDER BY s.n";
    return switch (change.action()) {
      case INSERT -> sql.insert(OVERRIDE) + order + ";";
      case UPSERT ->
          usesOnConflict() ? upsert(sql, order, updated(sql)) : updateOrInsert(sql, order);
      case IGNORE -> usesOnConflict() ? upsert(sql, order, List.of()) : insertNew(sql, order);
      case UPDATE, SOFT_DELETE -> updateUnlocked(sql);
      case AMEND ->
          "IF EXISTS (%s) THEN %s END IF; %s"
              .formatted(sql.selectNew(), reject(Change.NO_ROW_TO_AMEND), updateUnlocked(sql));
      case DELETE -> sql.delete() + ";";
      case DELETE_ONE -> deleteOne(sql.keyConditions());
      // TRUNCATE is refused where foreign keys point, and skips policies and row triggers.
      case TRUNCATE ->
          (needsOrder || table.foreignKeys().areSuspended() ? "DELETE FROM " : "TRUNCATE ")
              + table.qualifiedName()
              + ";";
    };
  }

  /** It checks the row that it would insert even if it then updates, so the row must be whole. */
  private boolean usesOnConflict() {
    return (change.action() == Change.Action.UPSERT || change.action() == Change.Action.IGNORE)
        && table.refusesDuplicates(change.key())
        && IntStream.range(0, table.columns().size())
            .filter(column -> !mayLack(table.columns().get(column)))
            .allMatch(change.columns()::contains);
  }

  private boolean mayLack(Column column) {
    return column.fill() == Column.Fill.GENERATED
        || (column.fill() == Column.Fill.DEFAULT && !table.hasChecks() && !table.hasTriggers());
  }

  private String upsert(ChangeSql sql, String order, List<Integer> updated) {
    String conflict = " ON CONFLICT (" + ChangeSql.list(change.key(), sql.columnName()) + ") DO ";
    if (updated.isEmpty()) {
      return sql.insert(OVERRIDE) + order + conflict + "NOTHING;";
    }
    String newer = sql.isNewer(column -> "EXCLUDED." + sql.columnName().apply(column));
    return sql.insert(OVERRIDE)
        + order
        + conflict
        + "UPDATE SET "
        + sql.assignments(updated, column -> "EXCLUDED." + sql.columnName().apply(column))
        + (newer == null ? ";" : " WHERE " + newer + ";");
  }

  /**
   * Each key is looked for once, and its row locked. So another writer can neither remove a row
   * before the update, nor add one that escapes both steps: the insert is refused, and tried again.
   */
  private String updateOrInsert(ChangeSql sql, String order) {
    if (updated(sql).isEmpty()) {
      return insertNew(sql, order);
    }
    String insert = sql.insert(OVERRIDE);
    if (table.needsInsert()) {
      // Not every view can be locked, and a policy may allow no update of a row that it shows.
      return "IF %s THEN %s; ELSE %s %s END IF;"
          .formatted(sql.isNew(), insert, updateUnlocked(sql), insertNew(sql, order));
    }
    String lock = sql.fromStored() + order + " FOR NO KEY UPDATE OF t";
    if (sql.from() == null) {
      return "PERFORM%s; IF FOUND THEN %s ELSE %s; END IF;".formatted(lock, update(sql), insert);
    }
    return ("DECLARE penstock_held int8[] := ARRAY(SELECT s.n%s); BEGIN %s"
            + " %s WHERE NOT EXISTS (SELECT FROM unnest(penstock_held) h WHERE h = s.n)%s; END;")
        .formatted(lock, update(sql), insert, order);
  }

  /**
   * An update that waits for a transaction which deletes its row and inserts it anew finds nothing.
   * Run again, it sees the new row.
   */
  private String updateUnlocked(ChangeSql sql) {
    String update = update(sql);
    // The count of an INSTEAD OF trigger says nothing of the rows behind it.
    if (updated(sql).isEmpty() || (table.isView() && table.hasTriggers())) {
      return update;
    }
    if (sql.from() != null) {
      // Only a table without triggers takes sets, so updating its other rows twice does no harm.
      return ("DECLARE penstock_updated int8; BEGIN %1$s GET DIAGNOSTICS penstock_updated = ROW_COUNT;"
              + " IF penstock_updated < (SELECT count(*) FROM %2$s AS s) THEN %1$s END IF; END;")
          .formatted(update, sql.from());
    }
    String ifMissed =
        "%s IF NOT FOUND AND EXISTS (%s) THEN ".formatted(update, sql.selectChangeable());
    if (table.isView() || table.knownConstraints() != null) {
      return ifMissed + update + " END IF;";
    }
    // A trigger or rule may skip the update, and must not see it twice. So a lock does the waiting.
    return "PERFORM%s FOR NO KEY UPDATE OF t; %s%s END IF;"
        .formatted(sql.fromStored(), ifMissed, requirePolicyAllows(sql));
  }

  /** A lock obeys the policies for updates, so it misses a row that can be read and not changed. */
  private String requirePolicyAllows(ChangeSql sql) {
    if (!table.needsInsert()) {
      return "NULL;";
    }
    return "PERFORM%s FOR NO KEY UPDATE OF t; IF NOT FOUND AND NOT %s THEN %s END IF;"
        .formatted(
            sql.fromStored(),
            sql.isNew(),
            reject("a row-level security policy does not allow an update of its row"));
  }

  private String deleteOne(KeyConditions key) {
    KeyConditions.Comparison equality =
        (column, stored, incoming) -> {
          PostgresType type = target.typeOf(column);
          // A domain over an enum has no equality of its own.
          return type.hasEquality()
              ? stored + "::" + type.sqlName() + " = " + incoming
              : PostgresRows.sameText(stored, incoming);
        };
    KeyConditions.Comparison identity =
        (column, stored, incoming) ->
            PostgresRows.hasSpellings(table.columns().get(column).type())
                    && !table.comparesTextBytewise(column)
                ? PostgresRows.sameText(stored, incoming)
                : null;
    return PostgresRows.deleteOne(
            table.qualifiedName(), key.matching(equality) + key.identicalFirst(identity))
        + "; IF NOT FOUND THEN "
        + reject(Change.NO_EQUAL_ROW)
        + " END IF;";
  }

  private static String reject(String reason) {
    return "RAISE USING ERRCODE = '23000', MESSAGE = '" + reason + "';";
  }

  private static String insertNew(ChangeSql sql, String order) {
    return sql.insert(OVERRIDE) + " WHERE " + sql.isNew() + order + ";";
  }

  private String update(ChangeSql sql) {
    List<Integer> columns = updated(sql);
    return columns.isEmpty() ? "NULL;" : sql.update(columns) + ";";
  }

  private List<Integer> updated(ChangeSql sql) {
    return sql.change().valueColumns().stream().filter(table::isUpdatable).toList();
  }
}
