package io.penstock.loader.run;

import io.penstock.spi.config.Settings;
import io.penstock.spi.offset.OffsetStore;
import io.penstock.spi.store.KeyOptions;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A store that leaves all but its transactions to another. */
abstract class ForwardingStore implements Store {
  final Store real;

  ForwardingStore(Store real) {
    this.real = real;
  }

  @Override
  public void expectSettings(TableName name, Settings settings) {
    real.expectSettings(name, settings);
  }

  @Override
  public void expectChanges(TableName name, KeyOptions keying) {
    real.expectChanges(name, keying);
  }

  @Override
  public @Nullable Table describe(TableName name) {
    return real.describe(name);
  }

  @Override
  public TableName fullName(TableName name) {
    return real.fullName(name);
  }

  @Override
  public void create(TableName name, List<Field> fields, List<String> primaryKey) {
    real.create(name, fields, primaryKey);
  }

  @Override
  public void addColumns(TableName name, List<Field> fields) {
    real.addColumns(name, fields);
  }

  @Override
  public void widen(Table table, int column, DataType type) {
    real.widen(table, column, type);
  }

  @Override
  public List<String> advanceSequences(TableName name, List<String> columns) {
    return real.advanceSequences(name, columns);
  }

  @Override
  public void truncate(TableName name) {
    real.truncate(name);
  }

  @Override
  public OffsetStore offsets() {
    return real.offsets();
  }

  @Override
  public void onProgress(Runnable listener) {
    real.onProgress(listener);
  }

  @Override
  public void limitMemory(LongSupplier bytes) {
    real.limitMemory(bytes);
  }

  @Override
  public void abort() {
    real.abort();
  }

  @Override
  public void close() {
    real.close();
  }
}
