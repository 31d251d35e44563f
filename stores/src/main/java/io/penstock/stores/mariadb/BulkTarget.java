package io.penstock.stores.mariadb;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.stores.sql.ChangeSql;
import io.penstock.stores.sql.RowsLayout;
import java.sql.SQLException;
import java.util.List;

/**
 * Some columns of a table, filled by MariaDB's bulk protocol. Each row follows its length. A row
 * that is too long for a command is a line for LOAD DATA instead, and its length is negated.
 */
final class BulkTarget implements InsertStream.Target {
  private final MariaDbTable table;
  private final List<Integer> columns;
  private final BulkValues values;
  private final LoadTarget longRows;
  private final String statement;
  private final int maxRowBytes;

  BulkTarget(MariaDbTable table, List<Integer> columns) {
    this.table = table;
    this.columns = columns;
    this.values =
        new BulkValues(columns.stream().map(table.types()::get).toList(), table.link().offset());
    this.longRows = new LoadTarget(table, columns);
    this.statement =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                table.quotedName(),
                ChangeSql.list(columns, table::quotedColumn),
                ChangeSql.list(columns, column -> "?"));
    this.maxRowBytes = table.link().maxCommand() - Short.BYTES * columns.size();
  }

  Layout layout() {
    return new RowsLayout(
        this::writeRow, (bytes, rows) -> new InsertStream.Rows(this, bytes, rows));
  }

  @Override
  public MariaDbTable table() {
    return table;
  }

  @Override
  public String statement() {
    return statement;
  }

  @Override
  public InsertStream open(Session session) throws SQLException {
    return new BulkStream(session, this);
  }

  byte[] parameterTypes() {
    return values.types();
  }

  /** The most bytes of rows that one command can carry. */
  int maxRowBytes() {
    return maxRowBytes;
  }

  LoadTarget longRows() {
    return longRows;
  }

  private void writeRow(Value[] row, ByteSink out) {
    int start = out.reserve(Integer.BYTES) + Integer.BYTES;
    int column = 0;
    try {
      for (; column < row.length; column++) {
        values.write(column, row[column], out);
      }
    } catch (BadRowException e) {
      throw e.inColumn(table.columns().get(columns.get(column)).name());
    }
    int length = out.size() - start;
    if (length > maxRowBytes) {
      if (!table.link().loadsData()) {
        throw new BadRowException(
            Reason.plain(
                "the row takes " + length + " bytes; raise the server's max_allowed_packet"));
      }
      out.truncate(start);
      longRows.writeLine(row, out);
      length = start - out.size();
    }
    out.patchInt(start - Integer.BYTES, length);
  }
}
