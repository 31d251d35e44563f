package io.penstock.stores.sql.export;

import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.stores.sql.Faults;
import io.penstock.stores.sql.SqlConnection;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** The rows of a query, fetched a few at a time. The open transaction ends with the last. */
public final class ResultStream implements RowStream {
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
  private final FetchSizes fetchSizes;
  private int rowsLeftOfFetch;
  private long widestRow = 1;

  /** Runs the statement, which selects these columns of the relation. */
  public ResultStream(
      SqlConnection connection,
      Faults faults,
      PreparedStatement statement,
      FetchSizes fetchSizes,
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
    this.fetchSizes = fetchSizes;
    rowsLeftOfFetch = statement.getMaxRows() == 0 ? fetchSizes.next(0) : 0;
    statement.setFetchSize(rowsLeftOfFetch);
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
        fetchSizes.close();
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
      throw ScanSql.unreadable(relation.selection(), columns.get(column), e);
    }
  }

  private void sizeNextFetch(Row row) throws SQLException {
    widestRow = Math.max(widestRow, row.dataBytes(readers.length));
    if (--rowsLeftOfFetch == 0) {
      rowsLeftOfFetch = fetchSizes.next(widestRow);
      result.setFetchSize(rowsLeftOfFetch);
      widestRow = Math.max(1, widestRow / 2);
    }
  }
}
