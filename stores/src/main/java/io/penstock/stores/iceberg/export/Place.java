package io.penstock.stores.iceberg.export;

import io.penstock.spi.failure.FatalException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row's key: its snapshot, its piece among all of that snapshot's, and its position. */
record Place(long snapshot, int piece, long row) {
  /** Null for an open end. */
  static @Nullable Place of(List<String> bound) {
    if (bound.isEmpty()) {
      return null;
    }
    try {
      return new Place(
          Long.parseLong(bound.get(0)),
          Integer.parseUnsignedInt(bound.get(1)),
          Long.parseLong(bound.get(2)));
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new FatalException(
          "The position " + bound + " must be the numbers of a snapshot, a piece and a row.");
    }
  }

  static Place endOf(long snapshot, int piece) {
    return new Place(snapshot, piece, Long.MAX_VALUE);
  }

  Place next() {
    return row == Long.MAX_VALUE
        ? new Place(snapshot, piece + 1, 0)
        : new Place(snapshot, piece, row + 1);
  }

  /** Gives one of {@link IcebergRelation#PLACE}. */
  long part(int index) {
    return index == 0 ? snapshot : index == 1 ? piece : row;
  }
}
