package io.penstock.stores.jdbc.export;

import io.penstock.spi.type.DataType;
import io.penstock.stores.sql.export.FetchSizes;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * Keeps each fetch within a few megabytes. Rows that have been read say nothing of those to come,
 * which may be far wider, so a fetch is sized by the columns' types or by the widths of its rows.
 */
final class BoundedFetches {
  /** Enough to hide a round trip. */
  private static final int MOST_ROWS = 1000;

  private static final int FIRST_ROWS = 8;
  private static final long USUAL_BYTES = 4 << 20;

  /** Kafka takes no larger record by default, so few tables that are exported have wider rows. */
  private static final long UNBOUNDED_VALUE_BYTES = 1 << 20;

  private static final long SMALL_VALUE_BYTES = 32;

  private BoundedFetches() {}

  /** Whether a full fetch of such columns could take too much memory. */
  static boolean mayBeWide(List<DataType> types) {
    return rowsThatSurelyFit(types) < MOST_ROWS;
  }

  /** Fetches as many rows as would fit if they were as wide as their types allow. */
  static FetchSizes byTypes(List<DataType> types) {
    long most = Math.min(MOST_ROWS, rowsThatSurelyFit(types));
    return widestRow ->
        (int) Math.max(1, Math.min(most, widestRow == 0 ? FIRST_ROWS : USUAL_BYTES / widestRow));
  }

  /**
   * Reads ahead in a second result, which has the width of each row in the same order. If a writer
   * changes rows between the two statements, fetches are merely sized a little less well.
   */
  static FetchSizes byWidths(PreparedStatement statement) throws SQLException {
    statement.setFetchSize(MOST_ROWS);
    ResultSet widths = statement.executeQuery();
    return new FetchSizes() {
      @Override
      public int next(long widestRow) throws SQLException {
        int rows = 0;
        for (long bytes = 0; bytes < USUAL_BYTES && rows < MOST_ROWS && widths.next(); rows++) {
          bytes += widths.getLong(1);
        }
        return Math.max(1, rows);
      }

      @Override
      public void close() throws SQLException {
        statement.close();
      }
    };
  }

  static boolean isAlwaysSmall(DataType type) {
    return widest(type) <= SMALL_VALUE_BYTES;
  }

  /** Several readers share the heap, with each other and with the records on their way. */
  private static long rowsThatSurelyFit(List<DataType> types) {
    long widestRow = types.stream().mapToLong(BoundedFetches::widest).sum();
    return Runtime.getRuntime().maxMemory() / 32 / Math.min(widestRow, UNBOUNDED_VALUE_BYTES);
  }

  private static long widest(DataType type) {
    return switch (type.kind()) {
      case TEXT, BYTES ->
          type.size() == DataType.UNBOUNDED ? UNBOUNDED_VALUE_BYTES : 2L * type.size();
      case JSON, LIST -> UNBOUNDED_VALUE_BYTES;
      default -> SMALL_VALUE_BYTES;
    };
  }
}
