package io.penstock.stores.parquet;

import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetStore;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.NameMatcher;
import io.penstock.storage.filesystem.Storage;
import io.penstock.storage.filesystem.StorageFailure;
import io.penstock.storage.parquet.PageCodec;
import io.penstock.storage.parquet.StoredTypes;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.parquet.commit.ManifestOffsets;
import io.penstock.stores.parquet.commit.Staging;
import io.penstock.stores.parquet.table.ParquetTable;
import io.penstock.stores.parquet.table.PartitionKey;
import io.penstock.stores.parquet.table.TableFolder;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables that are folders under one root. */
final class ParquetStore implements Store {
  private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

  private final ParquetSettings settings;
  private final StoreContext context;
  private final CatalogSql sql;
  private final Storage storage;
  private final Staging staging;
  private final @Nullable ManifestOffsets offsets;
  private final FileWriterContext writerContext;
  private final PartitionLimit partitionLimit;

  private @Nullable FileTransaction transaction;
  private long nextSweep = System.nanoTime();

  ParquetStore(StoreContext context, UnaryOperator<Storage> wrapping) {
    this.context = context;
    Settings all = context.settings();
    settings = new ParquetSettings(all);
    if (!all.getString("commit.sql").isEmpty()) {
      throw FatalException.ofSetting(
          "commit.sql",
          "The Parquet store cannot run SQL in a transaction. Use " + ParquetSettings.SQL + ".");
    }
    // A wrong setting must show before any table is described.
    var unused = settings.partitionKeys();
    sql = new CatalogSql(settings);
    PageCodec codec = PageCodec.valueOf(settings.codec());
    String stateFolder = settings.stateFolder();
    WriteBudget budget = WriteBudget.of(context);
    Runnable beat = context.progress();

    Storage opened = wrapping.apply(settings.openStorage());
    storage = opened;
    staging =
        new Staging(
            storage,
            stateFolder,
            files -> sql.run(files, opened, beat),
            StoreSettings.from(all).timeout().dividedBy(4),
            beat);
    offsets =
        StoreSettings.from(all).exactlyOnce()
            ? new ManifestOffsets(storage, stateFolder, staging)
            : null;
    partitionLimit = new PartitionLimit(storage, all.getInt(ParquetSettings.MAX_PARTITIONS), beat);
    writerContext =
        new FileWriterContext(
            storage,
            staging,
            codec,
            all.getLong(ParquetSettings.FILE_BYTES),
            all.getLong(ParquetSettings.ROW_GROUP_BYTES),
            budget);
  }

  @Override
  public @Nullable Table describe(TableName name) {
    TableFolder folder = new TableFolder(storage, name);
    return StorageFailure.calling(() -> folder.describe(keysOf(name)))
        .map(definition -> new ParquetTable(name, definition, SharedSettings.zone(settings.all())))
        .orElse(null);
  }

  @Override
  public void create(TableName name, List<Field> fields, List<String> primaryKey) {
    StorageFailure.running(() -> new TableFolder(storage, name).create(fields, keysOf(name)));
  }

  @Override
  public void addColumns(TableName name, List<Field> added) {
    keysOf(name).forEach(key -> key.requireNoRival(name, added));
    alter(
        name,
        fields -> {
          Set<String> known =
              fields.stream()
                  .map(field -> NameMatcher.foldCase(field.name()))
                  .collect(Collectors.toSet());
          return Stream.concat(
                  fields.stream(),
                  added.stream()
                      .filter(field -> !known.contains(NameMatcher.foldCase(field.name())))
                      .map(StoredTypes::forNewColumn))
              .toList();
        });
  }

  @Override
  public void widen(Table table, int column, DataType type) {
    Field old = ((ParquetTable) table).definition().fields().get(column);
    Field wider =
        new Field(old.name(), StoredTypes.forNewColumn(type), old.nullable(), old.inferred());
    alter(
        table.name(),
        fields -> fields.stream().map(field -> field.equals(old) ? wider : field).toList());
  }

  @Override
  public OffsetStore offsets() {
    return Objects.requireNonNull(offsets);
  }

  @Override
  public Transaction begin(Collection<Claim> claims) {
    if (transaction != null) {
      transaction.abandon();
    }
    if (offsets == null && System.nanoTime() - nextSweep >= 0) {
      StorageFailure.running(staging::sweepUnrecorded);
      nextSweep = System.nanoTime() + SWEEP_INTERVAL.toNanos();
    }
    transaction = new FileTransaction(writerContext, offsets, partitionLimit, List.copyOf(claims));
    return transaction;
  }

  /**
   * The caller's interrupt ends most waits, and the time-out the rest. The clients stay open to
   * tidy up.
   */
  @Override
  public void abort() {}

  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    try (storage) {
      if (transaction != null) {
        transaction.abandon();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private List<PartitionKey> keysOf(TableName name) {
    return new ParquetSettings(context.tableSettings().apply(name)).partitionKeys();
  }

  private void alter(TableName name, UnaryOperator<List<Field>> change) {
    StorageFailure.running(() -> new TableFolder(storage, name).alter(keysOf(name), change));
  }
}
