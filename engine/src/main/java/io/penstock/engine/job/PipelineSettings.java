package io.penstock.engine.job;

import io.penstock.engine.bind.FieldRules;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.StoreProvider;
import java.time.Duration;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.jspecify.annotations.Nullable;

/**
 * The sizes and limits of a pipeline.
 *
 * @param memoryBytes null for a share of the heap
 */
public record PipelineSettings(
    int parsers,
    int queueSize,
    int blockRows,
    long blockBytes,
    long commitRows,
    long commitBytes,
    Duration commitInterval,
    @Nullable Long memoryBytes,
    long recordMaxBytes,
    int maxColumns,
    String commitSql) {

  private static final String RECORD_MAX_BYTES = "record.max.bytes";
  public static final String MAX_COLUMNS = FieldRules.MAX_COLUMNS;
  public static final String COMMIT_SQL = "commit.sql";

  private static final String PARSERS = "pipeline.parsers";
  private static final String QUEUE_SIZE = "pipeline.queue.size";
  private static final String BLOCK_ROWS = "block.rows";
  private static final String BLOCK_BYTES = "block.bytes";
  private static final String COMMIT_ROWS = "commit.rows";
  private static final String COMMIT_BYTES = "commit.bytes";
  private static final String MEMORY_BYTES = "memory.bytes";
  private static final long MIB = 1 << 20;
  private static final int MAX_DEFAULT_PARSERS = 4;
  private static final long FILE_COMMIT_BYTES = 4096 * MIB;
  private static final Duration FILE_COMMIT_INTERVAL = Duration.ofMinutes(5);

  static void define(ConfigDef definition) {
    new SettingGroup(definition, "Bad records")
        .add(
            RECORD_MAX_BYTES,
            ConfigDef.Type.LONG,
            64 * MIB,
            Range.between(1, 512 * MIB),
            "The maximum size of a record's value. A larger record is rejected without being parsed.")
        .add(
            MAX_COLUMNS,
            ConfigDef.Type.INT,
            1000,
            Range.atLeast(1),
            "The maximum number of columns that `auto.create` and `auto.evolve` give a table. A record that needs more is rejected. For `penstock load` without `auto.evolve`, the default is 4096.");
    new SettingGroup(definition, "Pipeline")
        .add(
            PARSERS,
            ConfigDef.Type.INT,
            null,
            SettingGroup.unsetOr(Range.between(1, 256)),
            "The number of threads that parse and encode records in each task. The default is half the cores, but at most four.")
        .add(
            QUEUE_SIZE,
            ConfigDef.Type.INT,
            4,
            Range.atLeast(1),
            "How many parsed blocks can wait to be sent to the store before the task pauses reading. While the store applies upserts or deletes, only `memory.bytes` limits them.")
        .add(
            BLOCK_ROWS,
            ConfigDef.Type.INT,
            2000,
            Range.atLeast(1),
            "The maximum number of records in a block. A block is the group of records that one thread parses at a time.")
        .add(
            BLOCK_BYTES,
            ConfigDef.Type.LONG,
            MIB,
            Range.between(1, 256 * MIB),
            "The size at which a block is full, counted in bytes of record values.")
        .add(
            COMMIT_ROWS,
            ConfigDef.Type.LONG,
            null,
            SettingGroup.unsetOr(Range.atLeast(1)),
            "Commit once a transaction has this many rows. The current block is finished first. By default there is no limit.")
        .add(
            COMMIT_BYTES,
            ConfigDef.Type.LONG,
            256 * MIB,
            Range.atLeast(1),
            "Commit once a transaction has this many bytes of record values. The current block is finished first. For Parquet the default is 4 GiB.")
        .add(
            SharedSettings.COMMIT_INTERVAL,
            ConfigDef.Type.INT,
            1000,
            Range.atLeast(0),
            "Commit this long after a transaction's first record, even if no more records arrive. For Parquet the default is 5 minutes.")
        .add(
            COMMIT_SQL,
            ConfigDef.Type.STRING,
            "",
            "SQL to run inside each transaction that has loaded rows, just before it commits.")
        .add(
            MEMORY_BYTES,
            ConfigDef.Type.LONG,
            null,
            SettingGroup.unsetOr(Range.atLeast(1)),
            "The memory that a task can use for records and encoded rows. It can be exceeded by one poll. By default, the worker's Penstock tasks share a quarter of the heap.");
  }

  static PipelineSettings from(Settings settings, StoreProvider store) {
    Integer parsers = settings.getInt(PARSERS);
    Long commitRows = settings.getLong(COMMIT_ROWS);
    int halfTheCores = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    return new PipelineSettings(
        parsers == null ? Math.min(halfTheCores, MAX_DEFAULT_PARSERS) : parsers,
        settings.getInt(QUEUE_SIZE),
        settings.getInt(BLOCK_ROWS),
        settings.getLong(BLOCK_BYTES),
        commitRows == null ? Long.MAX_VALUE : commitRows,
        store.capabilities().commitsFiles() && !settings.isGiven(COMMIT_BYTES)
            ? FILE_COMMIT_BYTES
            : settings.getLong(COMMIT_BYTES),
        store.capabilities().commitsFiles() && !settings.isGiven(SharedSettings.COMMIT_INTERVAL)
            ? FILE_COMMIT_INTERVAL
            : Duration.ofMillis(settings.getInt(SharedSettings.COMMIT_INTERVAL)),
        settings.getLong(MEMORY_BYTES),
        settings.getLong(RECORD_MAX_BYTES),
        settings.getInt(MAX_COLUMNS),
        settings.getString(COMMIT_SQL));
  }

  public void requireWithinLimit(long valueBytes) {
    if (valueBytes > recordMaxBytes) {
      throw new BadRowException(
          Reason.plain(
              "its %s bytes are more than %s allows (%s)"
                  .formatted(valueBytes, RECORD_MAX_BYTES, recordMaxBytes)));
    }
  }
}
