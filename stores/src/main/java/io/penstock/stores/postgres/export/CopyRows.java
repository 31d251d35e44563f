package io.penstock.stores.postgres.export;

import io.penstock.spi.export.RowStream;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Row;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.sql.export.ScanSql;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.copy.CopyOut;

/** The rows of a binary {@code COPY TO}. The server sends each in a message of its own. */
final class CopyRows implements RowStream {
  private static final int SIGNATURE_AND_FLAGS = 15;

  private final CopyOut copy;
  private final PostgresType[] types;
  private final PostgresRelation relation;
  private final List<String> columns;
  private final Runnable atEnd;
  private final BinaryReader reader = new BinaryReader();
  private boolean started;

  CopyRows(CopyOut copy, PostgresRelation relation, List<String> columns, Runnable atEnd) {
    this.copy = copy;
    this.types = columns.stream().map(relation::type).toArray(PostgresType[]::new);
    this.relation = relation;
    this.columns = columns;
    this.atEnd = atEnd;
  }

  @Override
  public boolean next(Row row) {
    int column = 0;
    try {
      for (byte[] message; (message = copy.readFromCopy()) != null; ) {
        reader.open(message, 0);
        if (!started) {
          started = true;
          reader.skip(SIGNATURE_AND_FLAGS);
          reader.skip(reader.readInt());
        }
        // The trailer has -1 in place of the number of columns.
        if (reader.readShort() >= 0) {
          for (; column < types.length; column++) {
            reader.read(types[column], row.value(column));
          }
          return true;
        }
      }
    } catch (SQLException e) {
      throw PostgresErrors.classifyRead(e);
    } catch (BadRowException e) {
      throw ScanSql.unreadable(relation.selection(), columns.get(column), e);
    }
    atEnd.run();
    return false;
  }
}
