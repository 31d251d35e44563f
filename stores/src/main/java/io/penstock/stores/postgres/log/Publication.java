package io.penstock.stores.postgres.log;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.log.LogTable;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The list of tables whose changes the server sends. One that the user names is never changed. The
 * export's own has the name of its slot.
 */
final class Publication {
  private static final int FIRST_WITH_GENERATED_COLUMNS = 18;

  private static final List<String> LOCKED_OR_GONE = List.of("55P03", "42P01", "3F000");
  private static final String SHORT_LOCK_TIMEOUT =
      "SELECT pg_catalog.set_config('lock_timeout', (least(setting::int, 10000) + 1000)::text, true) FROM pg_catalog.pg_settings WHERE name = 'deadlock_timeout'";

  private final Server server;
  private final String name;
  private final boolean isOurs;

  Publication(Server server, LogReader reader) {
    this.server = server;
    name = Objects.requireNonNullElse(reader.publication(), reader.slot());
    isOurs = reader.publication() == null;
  }

  String name() {
    return name;
  }

  /** The statements that somebody else must run before these tables can be captured. */
  List<String> lacking(List<LogTable> tables) {
    List<String> statements = new ArrayList<>();
    boolean exists = meets("true");
    if (exists && !meets("pubinsert AND pubupdate AND pubdelete AND pubtruncate")) {
      statements.add(alter("SET (publish = 'insert, update, delete, truncate');"));
    }
    if (exists
        && !meets("pubviaroot")
        && server.holds(
            "EXISTS (SELECT FROM pg_catalog.pg_class WHERE relkind = 'p' AND oid = ANY (?::int8[]::oid[]))",
            LogTables.ids(tables))) {
      statements.add(alter("SET (publish_via_partition_root);"));
    }
    List<LogTable> missing = uncaptured(tables);
    if (!missing.isEmpty() && !(isOurs && mayAdd(exists, missing))) {
      statements.add(addition(exists, missing) + "; -- As the owner of these tables.");
    }
    return statements;
  }

  /** Publishes these tables and no others, as far as they are neither locked nor gone. */
  void set(List<LogTable> tables) {
    if (!isOurs) {
      return;
    }
    try {
      List<LogTable> missing = uncaptured(tables);
      retain(tables);
      if (!missing.isEmpty()) {
        change(addition(meets("true"), missing));
      }
    } catch (FatalException | OutageException e) {
      if (LOCKED_OR_GONE.stream().noneMatch(code -> PostgresErrors.hasCode(e, code))) {
        throw e;
      }
      server.catalog().rollback();
    }
  }

  private void retain(List<LogTable> tables) {
    if (!isOwner()) {
      return;
    }
    List<String> others =
        server
            .catalog()
            .query(
                """
                SELECT 'ONLY ' || prrelid::regclass FROM pg_catalog.pg_publication_rel
                  JOIN pg_catalog.pg_publication p ON p.oid = prpubid
                WHERE pubname = ? AND prrelid <> ALL (?::int8[]::oid[])
                """,
                row -> row.getString(1),
                name,
                LogTables.ids(tables));
    if (!others.isEmpty()) {
      change(alter("DROP TABLE " + String.join(", ", others)));
    }
  }

  /** Tells whether it did. */
  boolean dropIfOurs() {
    boolean drops = isOurs && isOwner();
    if (drops) {
      change("DROP PUBLICATION " + Sql.quote(name));
    }
    return drops;
  }

  private static List<LogTable> uncaptured(List<LogTable> tables) {
    return tables.stream().filter(table -> table.capture().isEmpty()).toList();
  }

  private boolean mayAdd(boolean exists, List<LogTable> tables) {
    return !server.isStandby()
        && (exists
            ? isOwner()
            : server.holds(
                "pg_catalog.has_database_privilege(pg_catalog.current_database(), 'CREATE')"))
        && server.holds(
            "bool_and(pg_catalog.pg_has_role(relowner, 'USAGE')) FROM pg_catalog.pg_class WHERE oid = ANY (?::int8[]::oid[])",
            LogTables.ids(tables));
  }

  private String addition(boolean exists, List<LogTable> tables) {
    String list =
        tables.stream()
            .map(table -> "ONLY " + Sql.quote(table.name()))
            .collect(Collectors.joining(", "));
    if (exists) {
      return alter("ADD TABLE " + list);
    }
    return "CREATE PUBLICATION %s FOR TABLE %s WITH (publish_via_partition_root%s)"
        .formatted(
            Sql.quote(name),
            list,
            server.version() >= FIRST_WITH_GENERATED_COLUMNS
                ? ", publish_generated_columns = stored"
                : "");
  }

  private String alter(String change) {
    return "ALTER PUBLICATION " + Sql.quote(name) + " " + change;
  }

  /**
   * Its locks let writes through, but schema changes would queue behind it. It waits a little
   * longer than {@code deadlock_timeout}, since only then does autovacuum give way.
   */
  private void change(String statement) {
    SqlConnection catalog = server.catalog();
    catalog.begin();
    catalog.execute(SHORT_LOCK_TIMEOUT + "; " + statement);
    catalog.commit();
  }

  private boolean isOwner() {
    return meets("pg_catalog.pg_has_role(pubowner, 'USAGE')");
  }

  private boolean meets(String condition) {
    return server.holds(
        "EXISTS (SELECT FROM pg_catalog.pg_publication WHERE pubname = ? AND " + condition + ")",
        name);
  }
}
