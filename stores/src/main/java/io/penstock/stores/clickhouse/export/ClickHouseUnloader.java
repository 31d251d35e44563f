package io.penstock.stores.clickhouse.export;

import com.fasterxml.jackson.databind.JsonNode;
import io.penstock.spi.config.Settings;
import io.penstock.spi.export.CursorColumn;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.store.TableName;
import io.penstock.stores.clickhouse.ClickHouseSql;
import io.penstock.stores.clickhouse.TableEngine;
import io.penstock.stores.clickhouse.export.ClickHouseRelation.DeclaredColumn;
import io.penstock.stores.clickhouse.http.ClickHouseHttp;
import io.penstock.stores.sql.export.ScanSql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads compressed binary results, with one request for each. */
public final class ClickHouseUnloader implements Unloader {
  private static final String TABLE =
      """
      SELECT engine, engine_full, sorting_key,
        (SELECT groupArray([name, type, comment]) FROM system.columns
         WHERE %1$s AND default_kind != 'EPHEMERAL') AS columns
      FROM system.tables WHERE %1$s
      """;

  /** Other engines show the rows of other tables, or lose theirs to whoever reads them. */
  private static final String TABLES =
      """
      SELECT database, name, database = currentDatabase() AS is_current FROM system.tables
      WHERE match(engine, '(MergeTree|Log|^Memory)$') AND database != 'system'
        AND NOT is_temporary AND NOT startsWith(name, '.')
      """;

  private static final String RUNNING_INSERTS =
      "SELECT query_id FROM system.processes WHERE query_kind IN ('Insert', 'AsyncInsertFlush')";

  /** The user's SQL cannot write, and its result is neither partial nor stale. */
  private static final Map<String, String> WHOLE_AND_HARMLESS =
      Map.of("readonly", "2", "skip_unavailable_shards", "0", "use_query_cache", "0");

  private static final Map<String, String> BINARY =
      Map.of(
          "default_format", "RowBinaryWithNamesAndTypes",
          "compress", "1",
          "extremes", "0",
          "output_format_binary_write_json_as_string", "1",
          "output_format_binary_encode_types_in_binary_format", "0",
          "output_format_json_quote_64bit_integers", "0",
          "do_not_merge_across_partitions_select_final", "0",
          "cancel_http_readonly_queries_on_client_close", "1");

  private final ClickHouseHttp http;

  public ClickHouseUnloader(Settings settings) {
    http = new ClickHouseHttp(settings);
    // It refuses a server that is too old.
    http.version();
  }

  @Override
  public ClickHouseRelation describe(Selection selection) {
    TableName name = selection.table();
    return name == null ? describeQuery(selection) : describeTable(selection, name);
  }

  @Override
  public List<ListedTable> tables() {
    return http.query(TABLES).stream()
        .map(
            row ->
                new ListedTable(
                    new TableName(row.path("database").asText(), row.path("name").asText()),
                    row.path("is_current").asBoolean()))
        .toList();
  }

  @Override
  public long estimateRows(Relation relation) {
    String count = ScanSql.selectAll("count()", (ClickHouseRelation) relation);
    return http.query(count, WHOLE_AND_HARMLESS).get(0).elements().next().asLong();
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    ClickHouseRelation current = describe(relation.selection());
    ScanSql.requireUnchanged(relation, current);
    Map<String, String> settings = new HashMap<>(WHOLE_AND_HARMLESS);
    settings.putAll(ClickHouseHttp.WHOLE);
    settings.putAll(BINARY);
    if (current.engine().name().endsWith("MergeTree")) {
      settings.put("final", "1");
    }
    if (scan.order().isEmpty()) {
      // Threads would interleave their blocks differently each time.
      settings.put("max_threads", "1");
    }
    return new ResultRows(http, current, scan.columns(), ScanSql.of(current, scan), settings);
  }

  @Override
  public Instant clock() {
    long micros =
        http.query("SELECT toUnixTimestamp64Micro(now64(6)) AS micros")
            .get(0)
            .path("micros")
            .asLong();
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  @Override
  public CursorColumn inspectCursor(Relation relation, String column) {
    String engine = ((ClickHouseRelation) relation).engine().name();
    if (!engine.matches("(?!Replicated|Shared).*MergeTree")) {
      return new CursorColumn.WritersUnseen(
          "its rows may come from other servers, whose running inserts cannot be seen");
    }
    return showsInserts()
        ? new CursorColumn.FilledByWriters()
        : new CursorColumn.WritersUnseen(
            "the user cannot see running inserts without the grant SELECT ON system.processes");
  }

  @Override
  public Set<String> runningTransactions() {
    if (!showsInserts()) {
      return Set.of();
    }
    return http.query(RUNNING_INSERTS).stream()
        .map(row -> "query " + row.path("query_id").asText())
        .collect(Collectors.toSet());
  }

  @Override
  public void abort() {
    http.abort();
  }

  @Override
  public void close() {
    http.abort();
  }

  private boolean showsInserts() {
    return http.query("CHECK GRANT SELECT ON system.processes").get(0).elements().next().asInt()
        == 1;
  }

  private ClickHouseRelation describeTable(Selection selection, TableName name) {
    JsonNode table =
        http.query(TABLE.formatted(ClickHouseSql.isTable(name))).stream()
            .findFirst()
            .orElseThrow(() -> ScanSql.missing(selection));
    List<DeclaredColumn> columns = new ArrayList<>();
    for (JsonNode column : table.path("columns")) {
      columns.add(
          new DeclaredColumn(
              column.path(0).asText(), column.path(1).asText(), column.path(2).asText()));
    }
    return new ClickHouseRelation(
        selection,
        columns,
        TableEngine.of(table, columns.stream().map(DeclaredColumn::name).toList()));
  }

  private ClickHouseRelation describeQuery(Selection selection) {
    Map<String, String> settings = new HashMap<>(WHOLE_AND_HARMLESS);
    settings.put("print_pretty_type_names", "0");
    String sql = "DESCRIBE (SELECT * FROM " + ScanSql.source(selection, ClickHouseSql::quote) + ")";
    List<DeclaredColumn> columns =
        http.query(sql, settings).stream()
            .map(
                row -> new DeclaredColumn(row.path("name").asText(), row.path("type").asText(), ""))
            .toList();
    ClickHouseRelation relation =
        new ClickHouseRelation(selection, columns, new TableEngine("", List.of(), List.of()));
    ScanSql.requireDistinctNames(selection, relation.fields());
    return relation;
  }
}
