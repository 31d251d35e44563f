package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogTable;
import java.util.ArrayList;
import java.util.List;

/** Finds the server settings and the grants that reading the log lacks. */
final class Access {
  /** Amazon RDS has a role in place of the attribute. */
  private static final String MAY_REPLICATE =
      """
      EXISTS (SELECT FROM pg_catalog.pg_roles
              WHERE rolname = session_user AND (rolsuper OR rolreplication)
                 OR rolname = 'rds_replication' AND pg_catalog.pg_has_role(oid, 'MEMBER'))
      """;

  private static final String TAKES_ANY_STANDBY =
      "pg_catalog.current_setting('synchronous_standby_names') LIKE '%*%' AND NOT pg_catalog.pg_is_in_recovery()";

  private static final String TABLE_GRANTS =
      """
      SELECT DISTINCT statement FROM pg_catalog.pg_class c, LATERAL (VALUES
        (NOT pg_catalog.has_schema_privilege(relnamespace, 'USAGE'),
         pg_catalog.format('GRANT USAGE ON SCHEMA %s TO %I;', relnamespace::regnamespace, current_user)),
        (NOT pg_catalog.has_table_privilege(c.oid, 'SELECT'),
         pg_catalog.format('GRANT SELECT ON %s.%I TO %I;', relnamespace::regnamespace, relname, current_user)),
        (pg_catalog.row_security_active(c.oid),
         pg_catalog.format('ALTER ROLE %I BYPASSRLS; -- Row security would hide rows from the snapshot.', current_user))
      ) AS need(lacks, statement)
      WHERE c.oid = ANY (?::int8[]::oid[]) AND lacks ORDER BY 1
      """;

  private final Server server;

  Access(Server server) {
    this.server = server;
  }

  /** The statements that would supply them. */
  List<String> lacking(String slot, List<LogTable> tables) {
    List<String> statements = new ArrayList<>();
    if (!server.holds("pg_catalog.current_setting('wal_level') = 'logical'")) {
      statements.add("ALTER SYSTEM SET wal_level = logical; -- Then restart the server.");
    }
    if (server.holds(TAKES_ANY_STANDBY)) {
      statements.add(
          "ALTER SYSTEM SET synchronous_standby_names = '...'; -- Name the standbys in place of *, and reload. Otherwise the export would count as one, and commits would wait for Kafka.");
    }
    // A snapshot takes a second slot for a moment.
    statements.addAll(
        server
            .catalog()
            .query(
                """
                SELECT count(*) + 2 FROM pg_catalog.pg_replication_slots
                WHERE slot_name <> ? AND NOT temporary
                HAVING count(*) + 2 > pg_catalog.current_setting('max_replication_slots')::int
                """,
                row ->
                    "ALTER SYSTEM SET max_replication_slots = %s; -- Then restart the server. Or drop a slot."
                        .formatted(row.getInt(1)),
                slot));
    if (!server.holds(MAY_REPLICATE)) {
      statements.add("ALTER ROLE " + server.quotedUser() + " REPLICATION;");
    }
    statements.addAll(
        server.catalog().query(TABLE_GRANTS, row -> row.getString(1), LogTables.ids(tables)));
    return statements;
  }
}
