package io.penstock.exporter.log;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.event.ChangeEncoder;
import io.penstock.exporter.event.KeyHeader;
import io.penstock.exporter.record.RecordEncoder;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogPosition;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers the records of the stream's changes, and their positions, into the next batch. */
final class ChangeRecords implements ChangeEncoder.Records {
  /** A position takes its commit, its changes and its records. */
  private static final int STRIDE = 3;

  private static final String OR_LEAVE_OUT =
      ", or leave the column out with " + ExportSettings.COLUMNS;

  private final ChangeEncoder encoder;
  private LogBatch batch = new LogBatch();
  private long[] positions = new long[256 * STRIDE];
  private long commit;
  private long earlierChanges;
  private int records;
  private int delivered;

  ChangeRecords(ExportJob job) {
    encoder = new ChangeEncoder(job);
  }

  LogBatch open() {
    return batch;
  }

  /** Adds the records of the change that follows this place, but for the first so many. */
  void add(LogChange change, long itsCommit, long changesBefore, int deliveredRecords) {
    commit = itsCommit;
    earlierChanges = changesBefore;
    delivered = deliveredRecords;
    records = 0;
    try {
      encoder.encode(change, this);
    } catch (BadRowException e) {
      throw cannotExport(
          change,
          e.explanation(),
          "Name the column in " + ExportSettings.TEXT_COLUMNS + OR_LEAVE_OUT);
    } catch (RecordEncoder.TooLargeException e) {
      throw cannotExport(
          change, Reason.plain(String.valueOf(e.getMessage())), "Raise that limit" + OR_LEAVE_OUT);
    }
    if (records > delivered) {
      place(batch.size() - 1, changesBefore + 1, 0);
    }
  }

  @Override
  public void add(
      String topic,
      @Nullable Object key,
      @Nullable Object value,
      @Nullable KeyHeader header,
      int bytes) {
    if (++records > delivered) {
      place(batch.size(), earlierChanges, records);
      batch.add(topic, key, value, header, bytes);
    }
  }

  /** Ends the batch, and begins another. */
  LogBatch take(LogState end) {
    long[] kept = Arrays.copyOf(positions, batch.size() * STRIDE);
    LogBatch taken =
        batch.finish(
            record -> {
              int at = record * STRIDE;
              return end.at(new LogPosition(kept[at], kept[at + 1], (int) kept[at + 2]));
            },
            end);
    batch = new LogBatch();
    return taken;
  }

  static FatalException cannotExport(LogChange change, Reason why, String remedy) {
    return new FatalException(
        Reason.of(
            "Cannot export a change to %s in transaction %s: %s. %s.",
            Reason.plain(change.table().selection().toString()),
            Reason.plain(Long.toString(change.transactionId())),
            why,
            Reason.plain(remedy)));
  }

  private void place(int record, long changes, int recordsOfNext) {
    int at = record * STRIDE;
    if (at == positions.length) {
      positions = Arrays.copyOf(positions, 2 * at);
    }
    positions[at] = commit;
    positions[at + 1] = changes;
    positions[at + 2] = recordsOfNext;
  }
}
