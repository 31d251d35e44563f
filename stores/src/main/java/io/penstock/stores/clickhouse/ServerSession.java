package io.penstock.stores.clickhouse;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.spi.failure.OutageException;
import io.penstock.stores.clickhouse.http.ClickHouseHttp;
import io.penstock.stores.clickhouse.http.ServerError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Ties a request to the server process that took an earlier one. A session lives in one server's
 * memory, so another node behind a balancer, or the same after a restart, refuses to continue it.
 */
public final class ServerSession {
  /** Enough for a balancer to come back to one of many nodes. */
  private static final int MAX_ATTEMPTS = 32;

  private final ClickHouseHttp http;
  private final String id = "penstock-" + UUID.randomUUID();

  public ServerSession(ClickHouseHttp http) {
    this.http = http;
  }

  /** Whether a request was refused, before it did anything, for want of its session. */
  public static boolean isMissed(RuntimeException failure) {
    return ServerError.codeOf(failure) == ServerError.SESSION_NOT_FOUND
        || ServerError.codeOf(failure) == ServerError.SESSION_IS_LOCKED;
  }

  /** The parameters of its first request. */
  public Map<String, String> opening() {
    return Map.of("session_id", id);
  }

  /** The parameters of a later request. */
  public Map<String, String> continuing() {
    return Map.of("session_id", id, "session_check", "1");
  }

  /** Runs its last statement. It is an outage if no attempt reaches the session's server. */
  public List<JsonNode> finish(String sql) {
    Map<String, String> parameters = new HashMap<>(continuing());
    parameters.put("close_session", "1");
    for (int attempt = 1; ; attempt++) {
      try {
        return http.query(sql, parameters);
      } catch (OutageException e) {
        if (!isMissed(e)) {
          throw e;
        }
        if (attempt == MAX_ATTEMPTS) {
          throw new OutageException(
              "The ClickHouse server that took the previous request has restarted, or the balancer no longer sends requests to it",
              e);
        }
      }
    }
  }
}
