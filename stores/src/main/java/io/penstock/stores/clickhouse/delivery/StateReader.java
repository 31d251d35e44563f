package io.penstock.stores.clickhouse.delivery;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.ClickHouseSql;
import io.penstock.stores.clickhouse.InsertTarget;
import io.penstock.stores.clickhouse.ServerSession;
import io.penstock.stores.clickhouse.http.ClickHouseHttp;
import io.penstock.stores.clickhouse.http.ServerError;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the state table so that each read sees every acknowledged append, even if the URL is that
 * of a balancer. A replica is read by the server that has just synced it. What is not replicated is
 * read only by the server, or the shard, that answered first.
 */
final class StateReader {
  private static final String SERVER = "toString(serverUUID())";
  private static final String SHARD = "getMacro('shard')";

  private final ClickHouseHttp http;
  private final TableName table;
  private final String engine;

  /** Null until the first read. */
  private @Nullable Scope scope;

  /** The servers on which an expression has this value, and the error for any other. */
  private record Scope(String expression, String value, String otherwise) {
    static final Scope ANYWHERE = new Scope("''", "", "");

    String restrict(String sql) {
      // A scalar subquery runs even if the table has no rows.
      return equals(ANYWHERE)
          ? sql
          : "SELECT * FROM (%s) WHERE (SELECT throwIf(%s != %s)) = 0"
              .formatted(sql, expression, ClickHouseSql.literal(value));
    }
  }

  StateReader(ClickHouseHttp http, TableName table, String engine) {
    this.http = http;
    this.table = table;
    this.engine = engine;
  }

  static String severalServers(TableName unreplicated) {
    return "The URL reaches more than one ClickHouse server, and table %s is not replicated, so each would hold a part of it. Connect to one server, or use Replicated tables."
        .formatted(unreplicated);
  }

  /** From now on, stops at any sign of a second server. */
  void requireOneServerFor(TableName unreplicated) {
    if (scope == null || !scope.expression().equals(SERVER)) {
      scope = new Scope(SERVER, valueOf(SERVER), severalServers(unreplicated));
    }
  }

  List<JsonNode> read(String sql) {
    Scope allowed = scope();
    try {
      return readLatest(allowed.restrict(sql));
    } catch (FatalException e) {
      throw ServerError.codeOf(e) == ServerError.THROWN_BY_QUERY
          ? FatalException.ofSetting(StoreSettings.URL, allowed.otherwise())
          : e;
    }
  }

  private List<JsonNode> readLatest(String sql) {
    if (InsertTarget.needsQuorum(engine)) {
      ServerSession session = new ServerSession(http);
      http.query(
          "SYSTEM SYNC REPLICA " + ClickHouseSql.quote(table) + " LIGHTWEIGHT", session.opening());
      return session.finish(sql);
    }
    return http.query(
        sql,
        InsertTarget.isReplicated(engine)
            ? Map.of("select_sequential_consistency", "1")
            : Map.of());
  }

  private Scope scope() {
    if (scope == null && !InsertTarget.isReplicated(engine)) {
      requireOneServerFor(table);
    } else if (scope == null) {
      scope = InsertTarget.needsQuorum(engine) ? shard() : Scope.ANYWHERE;
    }
    return Objects.requireNonNull(scope);
  }

  private Scope shard() {
    try {
      return new Scope(
          SHARD,
          valueOf(SHARD),
          "The URL reaches servers of more than one shard, which share neither offsets nor deduplication. Connect to the replicas of one shard.");
    } catch (FatalException e) {
      if (ServerError.codeOf(e) != ServerError.NO_SUCH_MACRO) {
        throw e;
      }
      return Scope.ANYWHERE;
    }
  }

  private String valueOf(String expression) {
    return http.query("SELECT " + expression + " AS value").get(0).path("value").asText();
  }
}
