package io.penstock.stores.clickhouse.delivery;

import io.penstock.spi.compression.RequestTiming;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.ClickHouseSql;
import io.penstock.stores.clickhouse.Description;
import io.penstock.stores.clickhouse.InsertTarget;
import io.penstock.stores.clickhouse.ServerSession;
import io.penstock.stores.clickhouse.TableDdl;
import io.penstock.stores.clickhouse.http.ClickHouseHttp;
import io.penstock.stores.clickhouse.http.ServerError;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets inserted rows onto the server's disk before their offsets are stored. By default a table
 * leaves new parts in the page cache, and no setting of a query changes that. So inserts into such
 * a table are followed by a {@code sync} of the same server.
 */
public final class DiskSync {
  private static final Logger LOG = LoggerFactory.getLogger(DiskSync.class);
  private static final String SYNC = "SYSTEM SYNC FILE CACHE";

  private final ClickHouseHttp http;
  private final boolean exactlyOnce;
  private final Set<TableName> reported = new HashSet<>();
  private @Nullable Boolean granted;

  /** The session of the inserts that are not on the disk yet. */
  private @Nullable ServerSession pending;

  public DiskSync(ClickHouseHttp http, boolean exactlyOnce) {
    this.http = http;
    this.exactlyOnce = exactlyOnce;
  }

  /** Under exactly-once delivery, refuses a table whose inserts cannot be made durable. */
  public void check(InsertTarget receiver) {
    if (!receiver.needsSync()) {
      return;
    }
    String alter =
        "ALTER TABLE %s MODIFY SETTING %s"
            .formatted(ClickHouseSql.quote(receiver.name()), TableDdl.DURABLE);
    if (isGranted()) {
      if (reported.add(receiver.name())) {
        LOG.info(
            "Table {} does not sync its inserts, so each commit syncs all of the server's disks. To avoid that, run {}",
            receiver.name(),
            alter);
      }
      return;
    }
    String problem =
        "Table %s does not sync its inserts to disk, so a power failure could lose rows whose offsets are stored. Run %s; or GRANT %s ON *.* TO %s."
            .formatted(receiver.name(), alter, SYNC, ClickHouseSql.quote(http.user()));
    if (exactlyOnce) {
      throw new FatalException(problem);
    }
    if (reported.add(receiver.name())) {
      LOG.warn(problem);
    }
  }

  /** Sends an insert, with the further parameters that let {@link #flush} find its server. */
  RequestTiming insert(Description table, Function<Map<String, String>, RequestTiming> request) {
    if (pending != null) {
      try {
        return request.apply(pending.continuing());
      } catch (ServerError e) {
        if (!ServerSession.isMissed(e)) {
          throw e;
        }
        flush();
      }
    }
    if (table.receivers().stream().noneMatch(InsertTarget::needsSync) || !isGranted()) {
      return request.apply(Map.of());
    }
    pending = new ServerSession(http);
    return request.apply(pending.opening());
  }

  /** Returns once all inserts so far are durable. */
  void flush() {
    ServerSession session = pending;
    pending = null;
    if (session != null) {
      session.finish(SYNC);
    }
  }

  /**
   * Says why the server may have lost its page cache since this time of its clock, or returns null
   * if it has not. A restart of the process alone loses nothing.
   */
  @Nullable String lossOfCacheSince(long epochSeconds) {
    if (!startedSince("uptime()", "system.one", epochSeconds)) {
      return null;
    }
    try {
      return startedSince(
              "toInt64(value)",
              "system.asynchronous_metrics WHERE metric = 'OSUptime'",
              epochSeconds)
          ? "the server's machine has restarted since, and a power failure can separate rows from their deduplication record"
          : null;
    } catch (FatalException e) {
      return switch (ServerError.codeOf(e)) {
        // The embedded engine has no such table.
        case ServerError.UNKNOWN_TABLE -> null;
        case ServerError.ACCESS_DENIED ->
            "the server has restarted since, and this user cannot see whether its machine did too. To let the task find out, run GRANT SELECT ON system.asynchronous_metrics TO %s and restart it. Otherwise the offsets must be set by hand"
                .formatted(ClickHouseSql.quote(http.user()));
        default -> throw e;
      };
    }
  }

  private boolean startedSince(String uptime, String from, long epochSeconds) {
    return http
        .query("SELECT toUnixTimestamp(now()) - %s AS started FROM %s".formatted(uptime, from))
        .stream()
        .anyMatch(row -> row.path("started").asLong() > epochSeconds);
  }

  private boolean isGranted() {
    if (granted == null) {
      granted = http.isGranted(SYNC + " ON *.*");
    }
    return granted;
  }
}
