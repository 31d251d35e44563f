package io.penstock.benchmarks.iceberg;

import static io.penstock.cli.demo.IcebergEvents.SCHEMA;
import static java.util.Objects.requireNonNull;

import io.penstock.cli.demo.Event;
import io.penstock.cli.demo.IcebergEvents;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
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
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;

/** An empty table for one load, in a REST catalog of its own. Iceberg's library reads it back. */
final class EventsTable implements AutoCloseable {
  static final String NAME = "lake.events";
  static final String CODEC = "zstd";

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
    IcebergEvents.read(
        table,
        found -> {
          if (!found.equals(eventOfId.apply(found.id())) || seen.get(Math.toIntExact(found.id()))) {
            throw new StackException("The table holds a wrong or repeated row: " + found);
          }
          seen.set(Math.toIntExact(found.id()));
        });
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
}
