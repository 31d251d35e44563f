package io.penstock.stores.mariadb;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Layout;
import io.penstock.spi.type.TypeKind;
import io.penstock.stores.sql.RowsLayout;
import java.util.List;
import java.util.StringJoiner;

/** Some columns of a table, filled by LOAD DATA from lines of tab-separated text. */
final class LoadTarget implements InsertStream.Target {
  private final MariaDbTable table;
  private final List<Integer> columns;
  private final MariaDbType[] types;
  private final ValueText text;
  private final String statement;

  LoadTarget(MariaDbTable table, List<Integer> columns) {
    this.table = table;
    this.columns = columns;
    this.types = columns.stream().map(table.types()::get).toArray(MariaDbType[]::new);
    this.text = new ValueText(table.link().offset());
    this.statement = spellStatement();
  }

  Layout layout() {
    return new RowsLayout(
        this::writeLine, (bytes, rows) -> new InsertStream.Rows(this, bytes, rows));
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
  public InsertStream open(Session session) {
    return new LoadStream(session, statement);
  }

  void writeLine(Value[] values, ByteSink out) {
    int column = 0;
    try {
      for (; column < types.length; column++) {
        text.writeField(types[column], values[column], out);
        out.putByte('\t');
      }
    } catch (BadRowException e) {
      throw e.inColumn(table.columns().get(columns.get(column)).name());
    }
    out.array()[out.size() - 1] = '\n';
  }

  private String spellStatement() {
    StringJoiner fields = new StringJoiner(", ", " (", ")");
    StringJoiner decoded = new StringJoiner(", ", " SET ", "").setEmptyValue("");
    for (int column : columns) {
      MariaDbType type = table.types().get(column);
      String variable = "@c" + column;
      boolean bits = type.form() == MariaDbType.Form.BITS;
      if (bits || type.logical().kind() == TypeKind.BYTES) {
        fields.add(variable);
        decoded.add(
            table.quotedColumn(column)
                + " = "
                + (bits ? "CAST(" + variable + " AS UNSIGNED)" : "UNHEX(" + variable + ")"));
      } else {
        fields.add(table.quotedColumn(column));
      }
    }
    return "LOAD DATA LOCAL INFILE 'penstock' INTO TABLE "
        + table.quotedName()
        + " CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' ENCLOSED BY '' ESCAPED BY X'5C' LINES TERMINATED BY X'0A'"
        + fields
        + decoded;
  }
}
