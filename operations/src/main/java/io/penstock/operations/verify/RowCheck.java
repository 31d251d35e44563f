package io.penstock.operations.verify;

import io.penstock.spi.store.Change;

/** Compares the rows of one identity with the changes to it. It gets all the rows first. */
sealed interface RowCheck permits KeyedCheck, CountingCheck {
  /** Whether a change had reached the table when that was read. */
  enum Certainty {
    LOADED,
    /** It was rejected, but may have been replayed or read again since. */
    DEAD_LETTER,
    /** It lies past the stored offset, so it and the changes after it may not be loaded. */
    IN_FLIGHT
  }

  void found(byte[] row);

  void changed(Change change, byte[] cells, Buckets.Entry entry, Certainty certainty);

  /** Adds any disagreement to the table's findings. */
  void conclude();
}
