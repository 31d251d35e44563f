package io.penstock.benchmarks.store;

import io.penstock.benchmarks.CountedRows;
import io.penstock.benchmarks.Destination;
import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.testing.servers.ClickHouseDatabase;
import io.penstock.testing.servers.ClickHouseServer;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;
import java.util.zip.CRC32;

/** A ClickHouse table of events, and what it should come to hold. */
final class ClickHouseEvents {
  static final String TABLE = "events";

  private static final String CREATE =
      """
      CREATE OR REPLACE TABLE events (id Int64, user_id Int32, created_at DateTime64(3, 'UTC'), kind String,
        country String, page String, campaign Nullable(String), amount Decimal(12, 2), quantity Int32,
        score Float64, mobile Bool, session_id Int64)
      ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 10000, fsync_after_insert = 1, fsync_part_directory = 1
      """;
  private static final String CHECKSUM =
      """
      SELECT sum(CRC32(concat(id, user_id, toUnixTimestamp64Milli(created_at), kind, country, page,
        ifNull(campaign, 'null'), toInt64(amount * 100), quantity, reinterpretAsInt64(score), mobile, session_id)))
      FROM events
      """;

  private final ClickHouseDatabase database = ClickHouseServer.shared().newDatabase();
  private final int rows;
  private final long rightChecksum;

  ClickHouseEvents(int rows) {
    this.rows = rows;
    this.rightChecksum = LongStream.range(0, rows).map(id -> checksum(Event.withId(id))).sum();
    database.execute(CREATE);
  }

  ClickHouseDatabase database() {
    return database;
  }

  Destination emptyTable() {
    database.execute(CREATE);
    return new CountedRows(rows, this::count, this::check);
  }

  long count() {
    return select("SELECT count() FROM " + TABLE);
  }

  /** Each inserted part takes the next block number, whatever merges do later. */
  long partsMade(String table) {
    return select(
        "SELECT max(max_block_number) FROM system.parts WHERE database = currentDatabase() AND table = '"
            + table
            + "'");
  }

  private long select(String sql) {
    return Long.parseLong(database.execute(sql));
  }

  private static long checksum(Event e) {
    String text =
        (""
                + e.id()
                + e.userId()
                + e.createdAt().toEpochMilli()
                + e.kind()
                + e.country()
                + e.page())
            + (e.campaign() + e.amount().unscaledValue() + e.quantity())
            + ("" + Double.doubleToLongBits(e.score()) + e.mobile() + e.sessionId());
    CRC32 crc = new CRC32();
    crc.update(text.getBytes(StandardCharsets.UTF_8));
    return crc.getValue();
  }

  private void check() {
    if (count() != rows || select(CHECKSUM) != rightChecksum) {
      throw new StackException("The table's " + count() + " rows are not the " + rows + " events");
    }
  }
}
