package io.penstock.stores.clickhouse.delivery;

import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.ClickHouseTable;
import io.penstock.stores.clickhouse.http.RequestBody;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Rows of several sources that share one insert for each table, so that many slow partitions make
 * few parts. No successor could read all of them again from the sources that it is given, so they
 * are logged with the intent, and repeated from there.
 *
 * @param rows by source and table; the first source to have a table also has its header
 */
public record SharedInsert(Map<SourceId, Map<TableName, RequestBody>> rows) {
  public static final Comparator<SourceId> ORDER =
      Comparator.comparing(SourceId::name).thenComparingInt(SourceId::partition);

  /** Pools packets that have no headers yet. */
  static SharedInsert of(
      Map<SourceId, Map<TableName, RequestBody>> packets, Function<TableName, ByteBuffer> headers) {
    Map<SourceId, Map<TableName, RequestBody>> rows = new HashMap<>();
    Set<TableName> headed = new HashSet<>();
    packets.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(ORDER))
        .forEach(
            source -> {
              Map<TableName, RequestBody> bodies = new HashMap<>(source.getValue());
              bodies.replaceAll(
                  (table, body) ->
                      headed.add(table)
                          ? new RequestBody().add(headers.apply(table)).add(body)
                          : body);
              rows.put(source.getKey(), bodies);
            });
    return new SharedInsert(rows);
  }

  /** The inserts, once the journal holds the sources' intents. */
  List<Insert> inserts(StateLog stateLog, Function<TableName, ClickHouseTable> tables) {
    Map<TableName, List<SourceId>> sources = new LinkedHashMap<>();
    rows.keySet().stream()
        .sorted(ORDER)
        .forEach(
            source ->
                rowsOf(source)
                    .keySet()
                    .forEach(
                        table ->
                            sources.computeIfAbsent(table, name -> new ArrayList<>()).add(source)));
    List<Insert> inserts = new ArrayList<>();
    sources.forEach(
        (name, members) -> {
          RequestBody body = new RequestBody();
          members.forEach(source -> body.add(Objects.requireNonNull(rowsOf(source).get(name))));
          Intent intent = Objects.requireNonNull(stateLog.stateOf(members.get(0)).intent());
          ClickHouseTable table = tables.apply(name);
          // Logged rows keep their format, even if the table has been given a default since.
          boolean flagsDefaults =
              intent.pooled()
                  ? Objects.requireNonNull(intent.marks().get(name.toString())).flagsDefaults()
                  : table.flagsDefaults();
          inserts.add(
              new Insert(
                  table,
                  flagsDefaults,
                  stateLog.isDurable() ? intent.token(members.get(0), name) : null,
                  members,
                  body));
        });
    return inserts;
  }

  Map<TableName, RequestBody> rowsOf(SourceId source) {
    return Objects.requireNonNull(rows.get(source));
  }
}
