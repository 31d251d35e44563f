package io.penstock.stores.iceberg;

import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetStore;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.storage.partition.WriteBudget;
import io.penstock.stores.iceberg.catalog.ManifestThreads;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableCommit;
import io.penstock.stores.iceberg.keys.ChangeableTable;
import io.penstock.stores.iceberg.keys.KeyIndexes;
import io.penstock.stores.iceberg.offsets.IcebergOffsets;
import io.penstock.stores.iceberg.table.IcebergTable;
import io.penstock.stores.iceberg.table.NewTableSettings;
import io.penstock.stores.iceberg.table.TableEditor;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The tables of one catalog. */
final class IcebergStore implements Store {
  private final StoreContext context;
  private final Warehouse warehouse;
  private final WriteBudget budget;
  private final TableEditor editor;
  private final KeyIndexes indexes;
  private final @Nullable IcebergOffsets offsets;
  private @Nullable IcebergTransaction transaction;

  private IcebergStore(StoreContext context, WriteBudget budget, Warehouse warehouse) {
    StoreSettings settings = StoreSettings.from(context.settings());
    this.context = context;
    this.budget = budget;
    this.warehouse = warehouse;
    this.indexes = new KeyIndexes(budget.scratchFolder());
    this.editor = new TableEditor(warehouse, this::newCommit);
    this.offsets =
        settings.exactlyOnce()
            ? new IcebergOffsets(warehouse, settings, context.progress(), this::newCommit)
            : null;
  }

  static Store open(StoreContext context) {
    Settings settings = context.settings();
    if (!settings.getString("commit.sql").isEmpty()) {
      throw FatalException.ofSetting("commit.sql", "The Iceberg store cannot run SQL.");
    }
    new NewTableSettings(settings).check();
    WriteBudget budget = WriteBudget.of(context);
    Warehouse warehouse = Warehouse.open(settings);
    try {
      return new IcebergStore(context, budget, warehouse);
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
  }

  @Override
  public @Nullable IcebergTable describe(TableName name) {
    return warehouse
        .calling(
            () ->
                Optional.ofNullable(warehouse.find(name))
                    .map(
                        table ->
                            new ChangeableTable(
                                name, table.operations().current(), context.changesRowsOf(name))))
        .orElse(null);
  }

  @Override
  public TableName fullName(TableName name) {
    return warehouse.fullName(name);
  }

  @Override
  public void create(TableName name, List<Field> fields, List<String> primaryKey) {
    NewTableSettings settings = new NewTableSettings(context.tableSettings().apply(name));
    warehouse.running(() -> editor.create(name, fields, primaryKey, settings));
  }

  @Override
  public void addColumns(TableName name, List<Field> fields) {
    warehouse.running(() -> editor.addColumns(name, fields));
  }

  @Override
  public void widen(io.penstock.spi.store.Table table, int column, DataType type) {
    warehouse.running(
        () -> editor.widen(table.name(), ((IcebergTable) table).fieldId(column), type));
  }

  @Override
  public void truncate(TableName name) {
    warehouse.running(
        () ->
            newCommit(warehouse.require(warehouse.identifierOf(name)))
                .run(
                    draft ->
                        ManifestThreads.commit(
                            draft.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()))));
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
    transaction =
        new IcebergTransaction(
            warehouse, budget, indexes, offsets, List.copyOf(claims), this::newCommit);
    return transaction;
  }

  /** The caller's interrupt ends most waits, and the time-out the rest. */
  @Override
  public void abort() {}

  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    try (warehouse;
        indexes) {
      if (transaction != null) {
        transaction.abandon();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private TableCommit newCommit(BaseTable table) {
    return new TableCommit(
        table, StoreSettings.from(context.settings()).timeout(), context.progress());
  }
}
