package io.penstock.stores.postgres.export;

import io.penstock.spi.export.Selection;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.Field;
import io.penstock.stores.postgres.PostgresCatalog;
import io.penstock.stores.postgres.PostgresErrors;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.postgres.PostgresTypes;
import io.penstock.stores.sql.Sql;
import io.penstock.stores.sql.SqlConnection;
import io.penstock.stores.sql.export.PostgresNulls;
import io.penstock.stores.sql.export.ScanSql;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Describes what is to be exported, and locks it against DDL until the transaction ends. */
final class PostgresRelations {
  /**
   * A primary key says nothing of the rows of tables that inherit in the old way. TimescaleDB's
   * chunks are the exception, because it demands that a key has the columns that choose the chunk.
   */
  private static final String TABLE_QUERY =
      """
      SELECT c.oid::int4, relkind IN ('r', 'p', 'm') AS stored,
             relkind = 'r' AND EXISTS (
               SELECT FROM pg_catalog.pg_inherits JOIN pg_catalog.pg_class heir ON heir.oid = inhrelid
               WHERE inhparent = c.oid
                 AND heir.relnamespace::regnamespace::text <> '_timescaledb_internal') AS has_heirs,
             ARRAY(SELECT attname::text
                   FROM pg_catalog.pg_constraint, unnest(conkey) WITH ORDINALITY k(number, place),
                        pg_catalog.pg_attribute
                   WHERE conrelid = c.oid AND contype = 'p' AND attrelid = c.oid AND attnum = number
                   ORDER BY place) AS key
      FROM pg_catalog.pg_class c WHERE c.oid = pg_catalog.to_regclass(?)
      """;

  private static final String COLUMN_QUERY =
      """
      SELECT attname, atttypid::int4, atttypmod FROM pg_catalog.pg_attribute
      WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  private record Described(String name, int oid, int modifier, boolean notNull) {}

  private record Header(int oid, boolean stored, boolean hasHeirs, List<String> key) {}

  private final SqlConnection connection;

  PostgresRelations(SqlConnection connection) {
    this.connection = connection;
  }

  PostgresRelation describe(Selection selection) {
    String source = ScanSql.source(selection, Sql::quote);
    TableName table = selection.table();
    if (table == null) {
      return relation(selection, new Header(0, false, false, List.of()), resultColumns(source));
    }
    String name = table.spelled(Sql::quote);
    // The server would cut a long name, and find another table.
    if (Stream.of(table.schema(), table.name())
            .anyMatch(part -> part != null && PostgresCatalog.nameProblem(part) != null)
        || header(name).isEmpty()) {
      throw ScanSql.missing(selection);
    }
    connection.execute("SELECT FROM " + source + " LIMIT 0");
    Header header = header(name).get(0);
    Set<String> nullable = PostgresNulls.nullableColumns(connection, name);
    List<Described> columns =
        connection.query(
            COLUMN_QUERY,
            row ->
                new Described(
                    row.getString(1),
                    row.getInt(2),
                    row.getInt(3),
                    !nullable.contains(row.getString(1))),
            header.oid());
    return relation(selection, header, columns);
  }

  private List<Header> header(String quotedName) {
    return connection.query(
        TABLE_QUERY,
        row ->
            new Header(
                row.getInt("oid"),
                row.getBoolean("stored"),
                row.getBoolean("has_heirs"),
                List.of((String[]) row.getArray("key").getArray())),
        quotedName);
  }

  /** A plain statement, so that a question mark or a brace in the query is not the driver's. */
  private List<Described> resultColumns(String source) {
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet none = statement.executeQuery("SELECT * FROM " + source + " LIMIT 0");
      ResultSetMetaData about = none.getMetaData();
      List<Described> columns = new ArrayList<>();
      for (int i = 1; i <= about.getColumnCount(); i++) {
        int oid = none.unwrap(PgResultSet.class).getColumnOID(i);
        int modifier = modifier(oid, about.getPrecision(i), about.getScale(i));
        columns.add(new Described(about.getColumnLabel(i), oid, modifier, false));
      }
      return columns;
    } catch (SQLException e) {
      throw PostgresErrors.classifyRead(e);
    }
  }

  /** The driver does not show a result column's typmod, only what it made of it. */
  private static int modifier(int oid, int precision, int scale) {
    return switch (oid) {
      case Oid.NUMERIC -> precision == 0 ? -1 : (precision << 16 | (scale & 0x7FF)) + 4;
      case Oid.TIME, Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> scale;
      default -> -1;
    };
  }

  private PostgresRelation relation(Selection selection, Header header, List<Described> columns) {
    List<Field> fields = new ArrayList<>();
    List<PostgresType> types = new ArrayList<>();
    for (Described column : columns) {
      PostgresType type = PostgresTypes.resolve(connection, column.oid(), column.modifier());
      types.add(type);
      fields.add(new Field(column.name(), type.logical(), !(column.notNull() && header.stored())));
    }
    ScanSql.requireDistinctNames(selection, fields);
    return new PostgresRelation(
        selection,
        header.stored() ? header.oid() : 0,
        fields,
        types,
        header.key(),
        !header.key().isEmpty() && (selection.withoutHeirs() || !header.hasHeirs()));
  }
}
