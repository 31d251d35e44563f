package io.penstock.engine.change;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.screen.TableConstraints.Limits;
import java.util.List;

/** Tells the rows of one kind that surely fit in their table's indexes, with no query. */
final class IndexLimits {

  /** An element that counts as one byte can take so many in a store's own form, as a UUID does. */
  private static final int NESTED_GROWTH = 16;

  private final int safeBytes;

  /** For each index, the positions of its columns among a row's values. */
  private final int[][] indexes;

  /** Whether an entry has both the rows' values and stored ones, whose size is unknown. */
  private final boolean hasStoredValues;

  IndexLimits(ChangeKind kind, Limits limits) {
    List<Integer> columns = kind.change.columns();
    safeBytes = limits.safeIndexBytes();
    indexes =
        limits.indexes().stream()
            .filter(index -> kind.mayInsert() || kind.writesAnyOf(index))
            .map(index -> index.stream().mapToInt(columns::indexOf).filter(at -> at >= 0).toArray())
            .toArray(int[][]::new);
    hasStoredValues =
        limits.indexes().stream()
            .anyMatch(index -> kind.writesAnyOf(index) && !columns.containsAll(index));
  }

  boolean surelyFit(Value[] values) {
    for (int[] index : indexes) {
      long bytes = 0;
      for (int position : index) {
        bytes += mostBytes(values[position]);
      }
      if (bytes > safeBytes) {
        return false;
      }
    }
    return !hasStoredValues;
  }

  private static long mostBytes(Value value) {
    return switch (value.kind()) {
      case LIST, MAP, JSON -> value.dataBytes() * NESTED_GROWTH;
      case DECIMAL -> value.asBigDecimal().precision();
      default -> value.dataBytes();
    };
  }
}
