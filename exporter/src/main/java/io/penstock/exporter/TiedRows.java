package io.penstock.exporter;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.row.Row;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Keeps count of the rows that share a place, where the order is not unique or there is none. A
 * read that resumes among them skips as many rows as were exported, and their checksum proves that
 * they are the same ones.
 */
final class TiedRows {
  private final RowChecksum rowChecksum = new RowChecksum();
  private final ByteSink place = new ByteSink(64);
  private final int columns;
  private long count;
  private long checksum;

  TiedRows(int columns) {
    this.columns = columns;
  }

  /** Reads past the rows that the position counts, and tells whether they were those. */
  boolean skip(RangePosition position, RowStream rows, Row row) {
    place.put(position.after().getBytes(StandardCharsets.UTF_8));
    while (count < position.tied() && rows.next(row)) {
      add(row);
    }
    return count == position.tied() && checksum == position.checksum();
  }

  /** Returns true, and counts from nothing, if the place is a new one. */
  boolean moveTo(ByteSink next) {
    if (Arrays.equals(place.array(), 0, place.size(), next.array(), 0, next.size())) {
      return false;
    }
    place.truncate(0);
    place.put(next.array(), 0, next.size());
    count = 0;
    checksum = 0;
    return true;
  }

  void add(Row row) {
    count++;
    checksum += rowChecksum.of(row, columns);
  }

  long count() {
    return count;
  }

  long checksum() {
    return checksum;
  }
}
