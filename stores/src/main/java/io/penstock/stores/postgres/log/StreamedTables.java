package io.penstock.stores.postgres.log;

import io.penstock.spi.log.LogStream;
import io.penstock.spi.store.TableName;
import io.penstock.stores.postgres.PostgresTypes;
import io.penstock.stores.postgres.export.BinaryReader;
import io.penstock.stores.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/**
 * The tables of a stream. It describes each before its first change and again after it is altered,
 * as it was at that time. The catalog, which may be further on, only adds what the stream lacks.
 */
final class StreamedTables {
  private record Declared(String name, boolean isIdentity, int type, int modifier) {}

  /** The replica identity is spelled as in {@code pg_class.relreplident}. */
  private record Description(byte identity, List<Declared> columns) {}

  private static final String TYPE_EXISTS =
      "EXISTS (SELECT FROM pg_catalog.pg_type WHERE oid = ?::oid)";

  private final Server server;
  private final LogTables catalog;
  private final Map<Integer, Description> descriptions = new HashMap<>();
  private final Map<Integer, LogStream.Followed> followed = new HashMap<>();
  private final Map<Integer, StreamedTable> resolved = new HashMap<>();

  /** The names of types that are not built in. A domain has that of its base type. */
  private final Map<Integer, TableName> typeNames = new HashMap<>();

  private int lastId;
  private @Nullable StreamedTable last;

  StreamedTables(Server server, LogTables catalog) {
    this.server = server;
    this.catalog = catalog;
  }

  void follow(List<LogStream.Followed> tables) {
    followed.clear();
    tables.forEach(table -> followed.put((int) table.id(), table));
    resolved.clear();
    lastId = 0;
  }

  void readType(BinaryReader in) {
    int oid = in.readInt();
    String schema = in.readName();
    typeNames.put(oid, new TableName(schema.isEmpty() ? "pg_catalog" : schema, in.readName()));
  }

  /** Returns its id. */
  int readRelation(BinaryReader in) {
    int id = in.readInt();
    var unusedSchema = in.readName();
    var unusedName = in.readName();
    byte identity = in.readByte();
    List<Declared> columns = new ArrayList<>();
    for (int count = in.readShort(); count > 0; count--) {
      boolean isIdentity = (in.readByte() & 1) != 0;
      columns.add(new Declared(in.readName(), isIdentity, in.readInt(), in.readInt()));
    }
    Description description = new Description(identity, columns);
    // It is also sent after each vacuum, and for each partition.
    if (!description.equals(descriptions.put(id, description))) {
      resolved.remove(id);
      lastId = 0;
    }
    return id;
  }

  /** Null if its changes are not wanted. */
  @Nullable StreamedTable followed(int id) {
    if (id != lastId) {
      LogStream.Followed table = followed.get(id);
      last = table == null ? null : resolved.computeIfAbsent(id, unused -> resolve(id, table));
      lastId = id;
    }
    return last;
  }

  private StreamedTable resolve(int id, LogStream.Followed table) {
    Description description = Objects.requireNonNull(descriptions.get(id));
    List<LogRelation.Column> columns = description.columns().stream().map(this::column).toList();
    return new StreamedTable(table, LogRelation.of(table.name(), columns, key(table, description)));
  }

  /**
   * The stream marks the columns of the replica identity, but not their order, nor which of them
   * are the primary key.
   */
  private List<String> key(LogStream.Followed table, Description description) {
    List<String> identity =
        description.columns().stream().filter(Declared::isIdentity).map(Declared::name).toList();
    List<String> all = description.columns().stream().map(Declared::name).toList();
    return Stream.of(catalog.primaryKey(table.id()), table.key())
        .filter(key -> !key.isEmpty())
        .filter(
            key ->
                description.identity() == 'd'
                    ? Set.copyOf(key).equals(Set.copyOf(identity))
                    : all.containsAll(key))
        .findFirst()
        .orElse(description.identity() == 'f' ? List.of() : identity);
  }

  private LogRelation.Column column(Declared column) {
    TableName name = typeNames.get(column.type());
    if (name == null || server.holds(TYPE_EXISTS, column.type())) {
      return column(column, column.type());
    }
    // It has been dropped since. A domain stands for its base type.
    if ("pg_catalog".equals(name.schema())) {
      String sql = "SELECT ?::regtype::oid::int4";
      return column(
          column, server.catalog().query(sql, row -> row.getInt(1), Sql.quote(name)).get(0));
    }
    // Any other is most likely an enum that a migration replaced, and so its values are text.
    LogRelation.Column text =
        column(column, name.name().startsWith("_") ? Oid.TEXT_ARRAY : Oid.TEXT);
    return new LogRelation.Column(column.name(), LogRelation.DROPPED_TYPE, text.type());
  }

  private LogRelation.Column column(Declared column, int oid) {
    return new LogRelation.Column(
        column.name(), oid, PostgresTypes.resolve(server.catalog(), oid, column.modifier()));
  }
}
