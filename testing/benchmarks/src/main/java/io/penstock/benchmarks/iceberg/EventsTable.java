package io.penstock.benchmarks.iceberg;

import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An empty table for one load, in a REST catalog of its own. Iceberg's library reads it back. */
final class EventsTable implements AutoCloseable {
  static final String NAME = "lake.events";
  static final String CODEC = "zstd";

  private static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              required(2, "user_id", Types.IntegerType.get()),
              required(3, "created_at", Types.TimestampType.withZone()),
              required(4, "kind", Types.StringType.get()),
              required(5, "country", Types.StringType.get()),
              required(6, "page", Types.StringType.get()),
              optional(7, "campaign", Types.StringType.get()),
              required(8, "amount", Types.DecimalType.of(12, 2)),
              required(9, "quantity", Types.IntegerType.get()),
              required(10, "score", Types.DoubleType.get()),
              required(11, "mobile", Types.BooleanType.get()),
              required(12, "session_id", Types.LongType.get())));

  private final TempFolder folder = TempFolder.create("iceberg");
  private final Lake lake = new Lake("file://" + folder.path(), Map.of());
  private final Map<String, String> catalogSettings = IcebergRestServer.shared().newCatalog(lake);
  private final RESTCatalog catalog = new RESTCatalog();
  private final Table table;

  EventsTable(int formatVersion, boolean keyed) {
    catalog.setConf(new Configuration());
    catalog.initialize(
        "bench",
        Map.of(CatalogProperties.URI, requireNonNull(catalogSettings.get(IcebergRestServer.URI))));
    TableIdentifier name = TableIdentifier.parse(NAME);
    catalog.createNamespace(name.namespace());
    table =
        catalog.createTable(
            name,
            keyed ? new Schema(SCHEMA.columns(), Set.of(1)) : SCHEMA,
            PartitionSpec.unpartitioned(),
            Map.of(
                TableProperties.FORMAT_VERSION,
                Integer.toString(formatVersion),
                TableProperties.PARQUET_COMPRESSION,
                CODEC));
  }

  String warehouse() {
    return lake.url();
  }

  /** Both sinks take these settings. */
  Map<String, String> catalogSettings() {
    return catalogSettings;
  }

  /** The rows in the data files, deleted ones included. */
  long rowsWritten() {
    table.refresh();
    return total(SnapshotSummary.TOTAL_RECORDS_PROP);
  }

  double bytesPerRow() {
    return (double) total(SnapshotSummary.TOTAL_FILE_SIZE_PROP) / rowsWritten();
  }

  String describe() {
    return "%.1f bytes a row in %,d data files and %,d delete files"
        .formatted(
            bytesPerRow(),
            total(SnapshotSummary.TOTAL_DATA_FILES_PROP),
            total(SnapshotSummary.TOTAL_DELETE_FILES_PROP));
  }

  /** Throws unless the table has so many rows, each once and equal to the event for its id. */
  void check(long count, LongFunction<@Nullable Event> eventOfId) {
    table.refresh();
    BitSet seen = new BitSet();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).reuseContainers().build()) {
      for (Record row : rows) {
        Event found = eventOf(row);
        if (!found.equals(eventOfId.apply(found.id())) || seen.get(Math.toIntExact(found.id()))) {
          throw new StackException("The table holds a wrong or repeated row: " + found);
        }
        seen.set(Math.toIntExact(found.id()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (seen.cardinality() != count) {
      throw new StackException("The table has " + seen.cardinality() + " rows, not " + count);
    }
  }

  @Override
  public void close() {
    try (folder) {
      catalog.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private long total(String key) {
    return table.currentSnapshot() == null
        ? 0
        : Long.parseLong(table.currentSnapshot().summary().getOrDefault(key, "0"));
  }

  private static Event eventOf(Record row) {
    return new Event(
        row.get(0, Long.class),
        row.get(1, Integer.class),
        row.get(2, OffsetDateTime.class).toInstant(),
        row.get(3, String.class),
        row.get(4, String.class),
        row.get(5, String.class),
        row.get(6, String.class),
        row.get(7, BigDecimal.class),
        row.get(8, Integer.class),
        row.get(9, Double.class),
        row.get(10, Boolean.class),
        row.get(11, Long.class));
  }
}
