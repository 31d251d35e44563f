package io.penstock.stores.sql;

import io.penstock.core.export.Relation;
import io.penstock.core.export.RowStream;
import io.penstock.core.failure.BadRowException;
import io.penstock.core.failure.FatalException;
import io.penstock.core.failure.Reason;
import io.penstock.core.row.Row;
import io.penstock.core.row.Value;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** The rows of a query, fetched a few at a time. The open transaction ends with the last. */
public final class ResultStream implements RowStream {
  private static final int FIRST_FETCH_ROWS = 8;
  private static final long FETCH_BYTES = 4 << 20;

  /**
   * Reads one column of the current row. A value that it cannot read is a {@link BadRowException}.
   */
  public interface Reader {
    void read(ResultSet row, int index, Value into) throws SQLException;
  }

  private final SqlConnection connection;
  private final Faults faults;
  private final Relation relation;
  private final List<String> columns;
  private final Reader[] readers;
  private final PreparedStatement statement;
  private final ResultSet result;
  private final int mostFetchRows;
  private int fetchRows;
  private int rowsLeftOfFetch;
  private long widestRow = 1;

  /** Runs the statement, which selects these columns of the relation. */
  public ResultStream(
      SqlConnection connection,
      Faults faults,
      PreparedStatement statement,
      int mostFetchRows,
      Relation relation,
      List<String> columns,
      Function<String, Reader> readerOf)
      throws SQLException {
    this.connection = connection;
    this.faults = faults;
    this.relation = relation;
    this.columns = columns;
    this.readers = columns.stream().map(readerOf).toArray(Reader[]::new);
    this.statement = statement;
    this.mostFetchRows = mostFetchRows;
    fetchRows = statement.getMaxRows() == 0 ? FIRST_FETCH_ROWS : 0;
    rowsLeftOfFetch = fetchRows;
    statement.setFetchSize(fetchRows);
    this.result = statement.executeQuery();
  }

  /** Sets an integer of any size, as {@link RowStream} promises it. */
  public static void setInteger(BigDecimal number, Value into) {
    if (number.toBigInteger().bitLength() < Long.SIZE) {
      into.setLong(number.longValueExact());
    } else {
      into.setDecimal(number);
    }
  }

  @Override
  public boolean next(Row row) {
    int column = 0;
    try {
      if (!result.next()) {
        statement.close();
        if (!connection.jdbc().getAutoCommit()) {
          connection.commit();
        }
        return false;
      }
      for (; column < readers.length; column++) {
        readers[column].read(result, column + 1, row.value(column));
      }
      sizeNextFetch(row);
      return true;
    } catch (SQLException e) {
      throw faults.classify(e);
    } catch (BadRowException e) {
      throw new FatalException(
          Reason.of(
              "Cannot export column \"%s\" of %s: %s. Fix the rows, or export a query that casts the column to text.",
              Reason.plain(columns.get(column)),
              Reason.plain(relation.selection().toString()),
              e.reason()));
    }
  }

  /** No type says how wide a row is, so fetches grow for as long as the rows turn out narrow. */
  private void sizeNextFetch(Row row) throws SQLException {
    widestRow = Math.max(widestRow, row.dataBytes(readers.length));
    if (--rowsLeftOfFetch == 0) {
      fetchRows =
          (int)
              Math.max(
                  1, Math.min(FETCH_BYTES / widestRow, Math.min(mostFetchRows, 4 * fetchRows)));
      result.setFetchSize(fetchRows);
      rowsLeftOfFetch = fetchRows;
      widestRow = Math.max(1, widestRow / 2);
    }
  }
}
