package io.penstock.stores.iceberg.export;

import io.penstock.spi.config.Settings;
import io.penstock.spi.export.ListedTable;
import io.penstock.spi.export.Relation;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.export.Scan;
import io.penstock.spi.export.Selection;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.read.FilePiece;
import io.penstock.stores.iceberg.read.TableReader;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the snapshot that a range's bounds name, or else the current one. */
public final class IcebergUnloader implements Unloader {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergUnloader.class);

  private final Warehouse warehouse;
  private @Nullable SnapshotRows reading;

  private IcebergUnloader(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  public static Unloader open(Settings settings) {
    return new IcebergUnloader(Warehouse.open(settings));
  }

  @Override
  public Relation describe(Selection selection) {
    return warehouse.calling(() -> describe(selection, tableOf(selection)));
  }

  @Override
  public List<ListedTable> tables() {
    return warehouse.calling(warehouse::tableNames).stream()
        .map(
            name ->
                new ListedTable(
                    name, name.equals(warehouse.fullName(new TableName(null, name.name())))))
        .toList();
  }

  @Override
  public long estimateRows(Relation relation) {
    Snapshot snapshot = warehouse.calling(() -> tableOf(relation.selection()).currentSnapshot());
    if (snapshot == null || snapshot.summary() == null) {
      return 0;
    }
    // Deletes are not subtracted, as some are of files that have left the table.
    return PropertyUtil.propertyAsLong(snapshot.summary(), SnapshotSummary.TOTAL_RECORDS_PROP, 0);
  }

  @Override
  public RowStream read(Relation relation, Scan scan) {
    return warehouse.calling(
        () -> read((IcebergRelation) relation, tableOf(relation.selection()), scan));
  }

  @Override
  public Instant clock() {
    return Instant.now();
  }

  /** The caller's interrupt ends most waits, and the time-out the rest. */
  @Override
  public void abort() {}

  @Override
  public void close() {
    try (warehouse) {
      endReading();
    } catch (IOException | RuntimeException e) {
      LOG.debug("A data file did not close cleanly: {}", e.getClass().getName());
    }
  }

  private IcebergRelation describe(Selection selection, BaseTable table) {
    for (NestedField column : table.schema().columns()) {
      if (IcebergRelation.PLACE.contains(column.name())) {
        throw new FatalException(
            "The export needs the name %s for itself. Rename that column of %s."
                .formatted(column.name(), selection));
      }
    }
    return new IcebergRelation(
        selection, table.operations().current().uuid(), table.schema().columns());
  }

  private RowStream read(IcebergRelation relation, BaseTable table, Scan scan) throws IOException {
    endReading();
    if (!describe(relation.selection(), table).equals(relation)) {
      throw new OutageException("The columns of " + relation.selection() + " have changed");
    }
    relation.requireReadable(scan.columns());
    Place lower = Place.of(scan.span().lower());
    Place upper = Place.of(scan.span().upper());
    Snapshot snapshot = snapshotOf(relation.selection(), table, lower == null ? upper : lower);
    if (snapshot == null) {
      return row -> false;
    }
    long id = snapshot.snapshotId();
    TableReader reader = new TableReader(table);
    List<FilePiece> pieces =
        reader.filesOf(id).stream().flatMap(file -> FilePiece.allOf(file).stream()).toList();
    if (scan.rows() instanceof Scan.Sample sample) {
      return sample(id, pieces, sample.share());
    }
    reading =
        new SnapshotRows(
            warehouse,
            reader,
            pieces,
            relation,
            scan.columns(),
            lower == null
                ? new Place(id, 0, 0)
                : scan.span().lowerIncluded() ? lower : lower.next(),
            upper == null ? Place.endOf(id, Integer.MAX_VALUE) : upper);
    return reading;
  }

  private void endReading() throws IOException {
    if (reading != null) {
      reading.close();
    }
  }

  private BaseTable tableOf(Selection selection) {
    TableName name = selection.table();
    if (name == null || !selection.filter().isEmpty()) {
      throw new FatalException(
          "Iceberg tables are exported whole. There is no engine to run a query or a filter.");
    }
    BaseTable table = warehouse.find(name);
    if (table == null) {
      throw new FatalException(
          "There is no table " + warehouse.fullName(name) + " in the catalog.");
    }
    return table;
  }

  private static @Nullable Snapshot snapshotOf(
      Selection selection, BaseTable table, @Nullable Place bound) {
    if (bound == null) {
      return table.currentSnapshot();
    }
    Snapshot snapshot = table.snapshot(bound.snapshot());
    if (snapshot == null) {
      throw new FatalException(
          "The export of %s began with snapshot %s, which has expired. Continuing could repeat or skip rows. Export it again from the start."
              .formatted(selection, bound.snapshot()));
    }
    return snapshot;
  }

  /**
   * Evenly spaced places, each moved to the end of its piece: a range that began inside a piece
   * would have to decode all rows before it.
   */
  private static RowStream sample(long snapshot, List<FilePiece> pieces, double share) {
    List<Place> places = new ArrayList<>();
    double rows = 0;
    for (int piece = 0; piece < pieces.size(); piece++) {
      rows += pieces.get(piece).estimatedRows();
      while (places.size() < rows * Math.min(1, share)) {
        places.add(Place.endOf(snapshot, piece));
      }
    }
    Iterator<Place> left =
        places.stream().filter(end -> end.piece() < pieces.size() - 1).iterator();
    return row -> {
      if (!left.hasNext()) {
        return false;
      }
      Place place = left.next();
      for (int part = 0; part < IcebergRelation.PLACE.size(); part++) {
        row.value(part).setLong(place.part(part));
      }
      return true;
    };
  }
}
