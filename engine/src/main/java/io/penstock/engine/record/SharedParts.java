package io.penstock.engine.record;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;

/**
 * Checks what the rows of one message share in one table: its key or coordinates, and the values
 * that are copied into each row. It belongs to one thread.
 */
final class SharedParts {
  /** A small message could otherwise fill the memory with copies of one of its values. */
  private static final long MAX_COPIED_BYTES = 64 << 20;

  private long message = -1;
  private int firstRow;
  private long copiedBytes;

  /** Whether an earlier row of the record has gone to this table. */
  boolean followsAnotherRow(OpenRecord record) {
    if (record.serialNumber() != message) {
      message = record.serialNumber();
      firstRow = record.rowIndex();
      copiedBytes = 0;
    }
    return record.rowIndex() != firstRow;
  }

  void countCopy(long bytes) {
    copiedBytes += bytes;
    if (copiedBytes > MAX_COPIED_BYTES) {
      throw new BadRowException(
          Reason.plain(
              "its rows repeat more than "
                  + MAX_COPIED_BYTES
                  + " bytes of its key, headers and surrounding members; send fewer rows in a message"));
    }
  }

  static BadRowException sameRecordKey() {
    return new BadRowException(
        "the message has several rows, and its key would be the key of them all; set pk.mode=record_value to take each row's own");
  }

  static BadRowException sameCoordinates() {
    return new BadRowException(
        "the message has several rows, and its offset would be the key of them all; name a fourth key column for the row's index, as in pk.fields=__connect_topic,__connect_partition,__connect_offset,__connect_index");
  }
}
