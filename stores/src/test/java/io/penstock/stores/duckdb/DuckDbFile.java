package io.penstock.stores.duckdb;

import io.penstock.engine.convert.Conversions;
import io.penstock.spi.config.Settings;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.PacketEncoder;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.stores.sql.SqlConnection;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;

/** A database file with a store open on it, and a connection for looking at it. */
final class DuckDbFile implements AutoCloseable {
  final Store store;
  private final Settings settings;
  private final SqlConnection sql;

  DuckDbFile(Path folder) {
    String url = "jdbc:duckdb:" + folder.resolve("test.duckdb");
    // VARIANT needs a newer format than Penstock gives the files that it creates.
    DuckDbConnections.open(url + ";storage_compatibility_version=latest", ZoneOffset.UTC).close();
    settings = settings(url, "UTC");
    store = open();
    sql = DuckDbConnections.open(url, ZoneOffset.UTC);
  }

  static Settings settings(String url, String zone) {
    ConfigDef definition = new ConfigDef();
    StoreSettings.defineConnection(definition);
    StoreSettings.defineDelivery(definition);
    Conversions.define(definition);
    return new Settings(
        definition,
        Map.of(
            StoreSettings.URL,
            url,
            StoreSettings.OFFSETS_NAME,
            "test",
            "db.timezone",
            zone,
            "json.strings",
            "parse"));
  }

  Store open() {
    return StoreProvider.connect(StoreContext.of(settings));
  }

  void execute(String statement) {
    sql.execute(statement);
  }

  List<String> query(String query) {
    return sql.query(query, row -> row.getString(1));
  }

  /** Converts and encodes rows of text for the first columns of table t. */
  Packet packet(List<List<String>> rows) {
    Table table = store.describe(new TableName(null, "t"));
    int width = rows.get(0).size();
    Conversions conversions = new Conversions(settings);
    PacketEncoder encoder = table.layout(IntStream.range(0, width).boxed().toList()).newPacket(1);
    for (List<String> row : rows) {
      Value[] values = new Value[width];
      for (int i = 0; i < width; i++) {
        values[i] = new Value();
        if (row.get(i) != null) {
          Column column = table.columns().get(i);
          values[i].setText(row.get(i));
          conversions.to(column.name(), column.type(), table.traits()).apply(values[i]);
        }
      }
      encoder.add(values);
      encoder.mark();
    }
    return encoder.finish();
  }

  /** A packet with a row for each value of the first column. */
  Packet packet(String... values) {
    return packet(Stream.of(values).map(Collections::singletonList).toList());
  }

  void load(Packet... packets) {
    Transaction transaction = store.begin(List.of());
    Stream.of(packets).forEach(transaction::send);
    transaction.settle();
    transaction.commit(List.of());
  }

  @Override
  public void close() {
    store.close();
    sql.close();
  }
}
