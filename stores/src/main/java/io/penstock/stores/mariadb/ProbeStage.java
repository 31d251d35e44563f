package io.penstock.stores.mariadb;

import static java.util.stream.Collectors.joining;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.screen.Probe;
import io.penstock.spi.store.screen.Question;
import io.penstock.stores.mariadb.MariaDbCatalog.Attribute;
import io.penstock.stores.sql.RowsLayout;
import io.penstock.stores.sql.Screening;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Puts the rows of probes in temporary tables, which the next span replaces. */
final class ProbeStage implements Screening.Stage {
  private static final MariaDbType INT = MariaDbType.of("int", null, "");

  private final Session session;
  private final RowSender sender;
  private int tables;

  ProbeStage(Session session, RowSender sender) {
    this.session = session;
    this.sender = sender;
  }

  @Override
  public String load(Probe probe) throws SQLException {
    MariaDbTable target = (MariaDbTable) probe.table();
    List<Attribute> columns = new ArrayList<>();
    for (int column : probe.columns()) {
      Attribute original = target.attributes().get(column);
      columns.add(staged("c" + column, original.type(), original.collation()));
    }
    // Some servers are set to refuse a table that has no primary key.
    String definition =
        columns.stream()
            .map(ProbeStage::define)
            .collect(joining(", ", "(", ", n int PRIMARY KEY, k int) ENGINE=InnoDB"));
    columns.addAll(List.of(staged("n", INT, ""), staged("k", INT, "")));
    String name = create(target, definition);

    RowStatements insert =
        new RowStatements(
            target.temporary(name, columns),
            Change.insert(IntStream.range(0, columns.size()).boxed().toList()));
    RowsLayout layout = insert.layout(true);
    ByteSink rows = new ByteSink(1 << 16);
    probe.forEachRow(row -> layout.write(row, rows));
    sender.sendAtFullSpeed(insert, List.of(ByteBuffer.wrap(rows.array(), 0, rows.size())));
    sender.flush();
    return name;
  }

  /** MySQL cannot open a temporary table twice in one query. */
  @Override
  public String again(Probe probe, String loaded) throws SQLException {
    return session.isMariaDb()
        ? loaded
        : create(
            (MariaDbTable) probe.table(),
            "(PRIMARY KEY (n)) ENGINE=InnoDB SELECT * FROM " + loaded);
  }

  @Override
  public String quote(String column) {
    return MariaDbSql.quote(column);
  }

  /** A check that takes text for a number fails in a write, but only warns in a query. */
  @Override
  public String warningsQuery() {
    return "SELECT " + Question.INCOMPLETE + ", 0 FROM DUAL WHERE @@warning_count > 0";
  }

  /** InnoDB cascades or forbids even a change that the collation ignores. */
  @Override
  public String asReferenced(Probe probe, int column, String value) {
    boolean isText = !((MariaDbTable) probe.table()).attributes().get(column).collation().isEmpty();
    return isText ? "CAST(" + value + " AS BINARY)" : value;
  }

  private String create(MariaDbTable target, String definition) throws SQLException {
    String name =
        MariaDbSql.quote(
            new TableName(session.resolve(target.name()).schema(), "penstock_probe_" + tables++));
    try (Statement statement = session.newStatement()) {
      statement.execute(
          "DROP TEMPORARY TABLE IF EXISTS %1$s; CREATE TEMPORARY TABLE %1$s %2$s"
              .formatted(name, definition));
    }
    return name;
  }

  private static String define(Attribute column) {
    String type = column.type().declared();
    boolean collated = !column.collation().isEmpty() && !type.equals("json");
    return column.name()
        + " "
        + type
        + (collated ? " COLLATE " + column.collation() : "")
        + " NULL";
  }

  private static Attribute staged(String name, MariaDbType type, String collation) {
    return new Attribute(name, type, collation, true, "", true, Column.Fill.NONE, false);
  }
}
