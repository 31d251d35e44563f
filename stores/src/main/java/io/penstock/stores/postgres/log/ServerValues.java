package io.penstock.stores.postgres.log;

import io.penstock.spi.row.Value;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.postgres.export.BinaryReader;
import io.penstock.stores.postgres.export.TextSettings;
import io.penstock.stores.sql.SqlConnection;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;
import org.postgresql.util.PGbytea;

/** Runs queries that take values from the log, and give values, in PostgreSQL's binary forms. */
final class ServerValues {
  /** A value of the type with this oid. */
  static final class Parameter {
    private final int type;
    private final byte[] bytes;

    Parameter(int type, byte[] bytes) {
      this.type = type;
      this.bytes = bytes;
    }
  }

  private final SqlConnection connection;

  ServerValues(Server server, ZoneId zone) {
    connection = server.catalog();
    connection.execute(TextSettings.forSession(zone));
  }

  /** The value whose length is at this offset. */
  static byte[] valueAt(byte[] message, int offset) {
    int from = offset + Integer.BYTES;
    return Arrays.copyOfRange(message, from, from + ByteBuffer.wrap(message).getInt(offset));
  }

  /** Reads the next value of a row that {@link #select} returned. */
  static void read(BinaryReader row, PostgresType type, Value into) {
    // The oid of its type.
    row.skip(Integer.BYTES);
    row.read(type, into);
  }

  /**
   * The values of the first row, or null if there is none. JDBC cannot send a binary value of any
   * type, so this goes to the driver's executor.
   *
   * @param rest what follows the select list
   */
  @Nullable BinaryReader select(List<String> expressions, String rest, List<Parameter> parameters) {
    String sql =
        "SELECT pg_catalog.record_send(ROW(" + String.join(", ", expressions) + ")) " + rest;
    List<Tuple> rows = connection.call(jdbc -> run(jdbc, sql, parameters));
    if (rows.isEmpty()) {
      return null;
    }
    BinaryReader row = new BinaryReader();
    // It begins with the count of its values.
    row.open(
        connection.call(jdbc -> PGbytea.toBytes(Objects.requireNonNull(rows.get(0).get(0)))),
        Integer.BYTES);
    return row;
  }

  private static List<Tuple> run(Connection jdbc, String sql, List<Parameter> parameters)
      throws SQLException {
    QueryExecutor executor = jdbc.unwrap(BaseConnection.class).getQueryExecutor();
    Query query = executor.createQuery(sql, false, true).query;
    ParameterList list = query.createParameterList();
    for (int i = 0; i < parameters.size(); i++) {
      list.setBinaryParameter(i + 1, parameters.get(i).bytes, parameters.get(i).type);
    }
    List<Tuple> rows = new ArrayList<>();
    executor.execute(
        query,
        list,
        new ResultHandlerBase() {
          @Override
          public void handleResultRows(
              Query from,
              org.postgresql.core.Field[] fields,
              List<Tuple> tuples,
              @Nullable ResultCursor cursor) {
            rows.addAll(tuples);
          }

          @Override
          public void handleWarning(SQLWarning warning) {}
        },
        0,
        0,
        QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_SUPPRESS_BEGIN);
    return rows;
  }
}
