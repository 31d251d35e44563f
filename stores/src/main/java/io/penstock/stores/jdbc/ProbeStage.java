package io.penstock.stores.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.store.screen.Probe;
import io.penstock.stores.jdbc.type.JdbcType;
import io.penstock.stores.sql.ChangeSql;
import io.penstock.stores.sql.Screening;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Puts probes in temporary tables. A session makes one for each set of columns and then reuses it,
 * so steady loads leave no dead rows in the catalog.
 */
record ProbeStage(JdbcSession session, Statements statements, int statementRows)
    implements Screening.Stage {
  private static final JdbcType INTEGER = JdbcType.of(Types.INTEGER, "integer", 0, 0);

  @Override
  public String load(Probe probe) throws SQLException {
    JdbcTable table = (JdbcTable) probe.table();
    String shape = List.of(table.description(), table.rules(), probe.columns()).toString();
    String name =
        "penstock_" + UUID.nameUUIDFromBytes(shape.getBytes(UTF_8)).toString().replace("-", "");
    String columns =
        ChangeSql.list(
            probe.columns(), column -> table.quotedColumns().get(column) + " AS c" + column);
    session
        .connection()
        .executeUnclassified(
            session
                .dialect()
                .createTemporary(
                    name,
                    "SELECT %s, 0 AS n, 0 AS k FROM %s WHERE 1 = 0"
                        .formatted(columns, table.quotedName())));
    session.connection().executeUnclassified("DELETE FROM " + name);

    JdbcType[] types =
        Stream.concat(probe.columns().stream().map(table::typeOf), Stream.of(INTEGER, INTEGER))
            .toArray(JdbcType[]::new);
    ByteSink rows = new ByteSink(1 << 16);
    int[] count = {0};
    probe.forEachRow(
        row -> {
          Arrays.stream(row).forEach(value -> ValueCodec.write(value, rows));
          count[0]++;
        });
    Inserts inserts = new Inserts(statements, types, "INSERT INTO " + name, "", statementRows);
    inserts.add(rows, count[0]);
    inserts.drain();
    statements.flush();
    return name;
  }

  @Override
  public boolean takesScripts() {
    return false;
  }
}
