package io.penstock.stores.sql;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.ForeignKeys;
import io.penstock.spi.store.TableName;
import java.sql.SQLException;
import java.util.List;

/**
 * Suspends PostgreSQL's foreign keys as its own replication does, by session_replication_role. The
 * setting lasts no longer than a transaction, so a pooler may share the connection.
 */
public final class ReplicaRole {
  /** A role that has this value by default need not have the right to set it. */
  private static final String SUSPEND =
      "SELECT pg_catalog.set_config('session_replication_role', 'replica', true) WHERE pg_catalog.current_setting('session_replication_role') <> 'replica'";

  private static final String RESTORE =
      "SELECT pg_catalog.set_config(name, reset_val, true) FROM pg_catalog.pg_settings WHERE name = 'session_replication_role' AND setting <> reset_val";

  /** A foreign key has triggers on both its tables. There is no row if the table has none. */
  private static final String HAS_ACTIONS =
      """
      WITH RECURSIVE tree(id) AS (
        SELECT pg_catalog.to_regclass(?)::oid
        UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN tree ON inhparent = id)
      SELECT bool_or(confdeltype NOT IN ('a', 'r') OR confupdtype NOT IN ('a', 'r'))
      FROM pg_catalog.pg_trigger JOIN pg_catalog.pg_constraint c ON c.oid = tgconstraint
      WHERE tgrelid = ANY (ARRAY(TABLE tree)) AND contype = 'f' HAVING count(*) > 0
      """;

  /** Row triggers before an insert (the bits 1, 2 and 4) that a replica's session does not fire. */
  private static final String ROUTING_TRIGGERS =
      """
      SELECT tgname FROM pg_catalog.pg_trigger JOIN pg_catalog.pg_class c ON c.oid = tgrelid
      WHERE tgrelid = pg_catalog.to_regclass(?) AND relkind = 'r'
        AND tgenabled = 'O' AND tgtype & 7 = 7
        AND EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = tgrelid)
      ORDER BY tgname
      """;

  private static final String INSUFFICIENT_PRIVILEGE = "42501";

  private final SqlConnection connection;
  private boolean isAllowed;

  public ReplicaRole(SqlConnection connection) {
    this.connection = connection;
  }

  public static ForeignKeySwitch newSwitch(SqlConnection connection) {
    return new ForeignKeySwitch(connection, SUSPEND, RESTORE);
  }

  /** What becomes of a mirror's foreign keys. Only a table that has some needs a grant. */
  public ForeignKeys suspendFor(TableName table) {
    List<Boolean> found = connection.query(HAS_ACTIONS, row -> row.getBoolean(1), Sql.quote(table));
    if (found.isEmpty()) {
      return ForeignKeys.ACTIVE;
    }
    requireNoRoutingTrigger(table);
    requireAllowed(table);
    return ForeignKeys.suspended(found.get(0));
  }

  private void requireNoRoutingTrigger(TableName table) {
    List<String> triggers =
        connection.query(ROUTING_TRIGGERS, row -> Sql.quote(row.getString(1)), Sql.quote(table));
    if (!triggers.isEmpty()) {
      throw ForeignKeys.notSuspendable(
          table,
          "Suspending it would also silence the trigger %2$s, which may route new rows to the table's children, and they would stay in the parent. To keep the trigger active, run: ALTER TABLE %1$s ENABLE ALWAYS TRIGGER %2$s;"
              .formatted(Sql.quote(table), triggers.get(0)));
    }
  }

  /** Hosted servers have rules of their own for this right, so only trying it tells. */
  private void requireAllowed(TableName table) {
    if (isAllowed) {
      return;
    }
    String role =
        connection.query("SELECT current_user", row -> Sql.quote(row.getString(1))).get(0);
    try {
      connection.execute(SUSPEND + "; " + RESTORE);
      isAllowed = true;
    } catch (FatalException e) {
      if (e.getCause() instanceof SQLException cause
          && INSUFFICIENT_PRIVILEGE.equals(cause.getSQLState())) {
        throw ForeignKeys.notSuspendable(
            table,
            "To let Penstock suspend it, run: GRANT SET ON PARAMETER session_replication_role TO %1$s; or, before PostgreSQL 15: ALTER ROLE %1$s SET session_replication_role = replica;"
                .formatted(role));
      }
      throw e;
    }
  }
}
