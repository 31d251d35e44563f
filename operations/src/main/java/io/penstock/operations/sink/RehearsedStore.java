package io.penstock.operations.sink;

import io.penstock.loader.run.DryStore;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.OffsetAdvance;
import io.penstock.spi.store.Packet;
import io.penstock.spi.store.SavepointTransaction;
import io.penstock.spi.store.SourcePacket;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.Transaction;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands rows and changes of tables to a listener, in place of the store. */
final class RehearsedStore extends DryStore {
  /** Packets hold one kind of change each, so their rows must be interleaved again. */
  private static final Comparator<ObservedRow> ORDER =
      Comparator.comparingLong(ObservedRow::offset).thenComparingLong(ObservedRow::number);

  private final Rehearsal.Listener listener;

  private final Map<TableName, Table> described = new HashMap<>();

  RehearsedStore(Store real, Rehearsal.Listener listener) {
    super(real, new ConcurrentHashMap<>());
    this.listener = listener;
  }

  /** The pipeline asks after every span, and the answer can cost more than the span's rows. */
  @Override
  public @Nullable Table describe(TableName name) {
    return described.computeIfAbsent(name, super::describe);
  }

  @Override
  public void create(TableName name, List<Field> fields, List<String> primaryKey) {
    listener.creating(name, fields, primaryKey);
    super.create(name, fields, primaryKey);
  }

  @Override
  public void addColumns(TableName name, List<Field> fields) {
    listener.adding(name, fields);
    super.addColumns(name, fields);
    described.remove(name);
  }

  @Override
  public void widen(Table table, int column, DataType type) {
    listener.widening(table.name(), table.columns().get(column).name(), type);
    super.widen(table, column, type);
    described.remove(table.name());
  }

  @Override
  public Transaction begin(Collection<Claim> claims) {
    return new Observed();
  }

  private final class Observed implements SavepointTransaction {
    private final List<ObservedRow> rows = new ArrayList<>();
    private int spanStart;
    private int spanEnd;

    @Override
    public void send(Packet packet) {
      Packet sent = packet instanceof SourcePacket ofSource ? ofSource.packet() : packet;
      rows.addAll(((ObservedLayout.Rows) sent).rows());
    }

    @Override
    public void settle() {
      spanStart = spanEnd;
      spanEnd = rows.size();
    }

    @Override
    public void discard() {
      rows.subList(spanStart, rows.size()).clear();
      spanEnd = spanStart;
    }

    @Override
    public void run(String sql) {}

    @Override
    public void commit(List<OffsetAdvance> advances) {
      rows.sort(ORDER);
      rows.forEach(listener::row);
    }
  }
}
