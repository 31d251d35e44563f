package io.penstock.engine.bind;

import io.penstock.engine.change.ChangeLayout;
import io.penstock.engine.change.RowCounter;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.VersionedTable;
import io.penstock.spi.type.Widening;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes rows for one description of one table. It belongs to one thread. */
public final class TableWriter {
  private static final int MAX_BINDINGS = 64;
  private static final int MAX_COLUMN_SETS = 1024;

  private record BindingKey(Shape shape, Operation operation) {}

  private final Target target;
  private final OpenPackets packets;
  private final RowCounter counter;
  private final Consumer<Column> changed;
  private final ColumnConversions conversions;
  private final @Nullable BiFunction<Table, Change, Layout> observedLayouts;
  private final Map<BindingKey, Binding> bindings = new RecentlyUsed<>(MAX_BINDINGS);
  private final Map<ChangeChooser.Choice, ColumnSet> columnSets = new HashMap<>();
  private @Nullable Binding lastBinding;

  public TableWriter(
      Target target,
      OpenPackets packets,
      RowCounter counter,
      Consumer<Warning> warn,
      @Nullable BiFunction<Table, Change, Layout> observedLayouts) {
    this.observedLayouts = observedLayouts;
    this.target = target;
    Map<String, Warning> warnings = new HashMap<>();
    this.changed =
        column ->
            warn.accept(
                warnings.computeIfAbsent(
                    column.name(), name -> ValueWarnings.of(target.name(), column)));
    this.packets = packets;
    this.counter = counter;
    this.conversions = new ColumnConversions(target);
  }

  public Target target() {
    return target;
  }

  /** Whether it has met so many sets of columns that it should be replaced after this block. */
  public boolean isBloated() {
    return columnSets.size() > MAX_COLUMN_SETS;
  }

  /** Writes the row and returns null, or else returns what its table needs first. */
  public @Nullable TableNeed write(Row row) {
    Binding binding = bindingOf(row);
    if (binding.needsColumns(row)) {
      return new TableNeed(target.name(), TableNeed.Kind.COLUMNS);
    }
    RowPlan plan = binding.planFor(row);
    if (plan == null) {
      return null;
    }
    packets.nextRowGoesTo(plan.columns());
    Widening widening = plan.write(row, changed);
    return widening == null ? null : new TableNeed(target.name(), TableNeed.Kind.COLUMNS, widening);
  }

  private Binding bindingOf(Row row) {
    Binding binding = lastBinding;
    if (binding == null || !binding.isFor(row)) {
      binding =
          bindings.computeIfAbsent(
              new BindingKey(row.shape(), row.operation()),
              key -> new Binding(key.shape(), key.operation(), target, conversions, this::setOf));
      lastBinding = binding;
    }
    return binding;
  }

  private ColumnSet setOf(ChangeChooser.Choice choice) {
    return columnSets.computeIfAbsent(choice, this::newSet);
  }

  private ColumnSet newSet(ChangeChooser.Choice choice) {
    Table table = Objects.requireNonNull(target.table());
    List<Integer> indexes = choice.change().columns();
    indexes.forEach(index -> target.rules().sentColumns().add(table.columns().get(index).name()));
    Layout layout =
        observedLayouts != null
            ? observedLayouts.apply(table, choice.change())
            : choice.kept()
                ? new ChangeLayout((KeyedTable) table, choice.change(), counter)
                : table instanceof VersionedTable versioned
                    ? versioned.layout(choice.change(), packets::offset)
                    : table.layout(indexes);
    return new ColumnSet(indexes.stream().map(table.columns()::get).toList(), layout);
  }
}
