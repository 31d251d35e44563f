package io.penstock.stores.clickhouse.delivery;

import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.ClickHouseTable;
import io.penstock.stores.clickhouse.http.RequestBody;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request's rows, and the sources that they come from.
 *
 * @param token null for at-least-once delivery
 * @param encodedFor the table as the rows know it
 */
record Insert(
    ClickHouseTable encodedFor,
    boolean flagsDefaults,
    @Nullable String token,
    List<SourceId> sources,
    RequestBody body) {
  TableName table() {
    return encodedFor.name();
  }
}
