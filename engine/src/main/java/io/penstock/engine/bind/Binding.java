package io.penstock.engine.bind;

import io.penstock.engine.convert.BitStrings;
import io.penstock.engine.convert.Conversion;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Typing;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableTraits.Trait;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.Widening;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How rows of one shape and operation go into one table. What depends on which fields a row has is
 * settled once for each such set, as a {@link RowPlan}.
 */
final class Binding {
  private static final int MAX_PLANS = 1024;

  private final Shape shape;
  private final Operation operation;
  private final Target target;
  private final ColumnConversions conversions;
  private final FieldMatch match;
  private final ChangeChooser chooser;
  private final Function<ChangeChooser.Choice, ColumnSet> columnSets;
  private final boolean checksStrays;
  private final boolean schemaNeedsColumns;

  /** Fields whose absence changes the plan. */
  private final int[] decidingFields;

  private final Map<BitSet, RowPlan> plans = new RecentlyUsed<>(MAX_PLANS);
  private final BitSet absent = new BitSet();
  private @Nullable RowPlan lastPlan;

  Binding(
      Shape shape,
      Operation operation,
      Target target,
      ColumnConversions conversions,
      Function<ChangeChooser.Choice, ColumnSet> columnSets) {
    this.shape = shape;
    this.operation = operation;
    this.target = target;
    this.conversions = conversions;
    this.columnSets = columnSets;
    this.match = new FieldMatch(shape, target);
    this.chooser = new ChangeChooser(shape, operation, target);
    this.checksStrays = match.hasStrays() && chooser.writesValues();
    this.decidingFields = findDecidingFields();
    this.schemaNeedsColumns = shape.isDeclared() && chooser.writesValues() && !fitsSchema();
  }

  boolean isFor(Row row) {
    return row.shape() == shape && row.operation() == operation;
  }

  /** Whether the table must be created, or get more columns, before it can take the row. */
  boolean needsColumns(Row row) {
    return schemaNeedsColumns || (checksStrays && match.needsColumns(row));
  }

  /** The row's plan, or null if it is a delete from a table that does not exist yet. */
  @Nullable RowPlan planFor(Row row) {
    if (target.table() == null) {
      if (chooser.writesValues()) {
        throw new BadRowException(
            "the record has no fields, so the table cannot be created from it");
      }
      return null;
    }
    RowPlan plan = lastPlan;
    for (int field : decidingFields) {
      if (absent.get(field) != (row.value(field).kind() == ValueKind.ABSENT)) {
        absent.flip(field);
        plan = null;
      }
    }
    return plan != null ? plan : findPlan();
  }

  private RowPlan findPlan() {
    lastPlan = null;
    RowPlan plan = plans.get(absent);
    if (plan == null) {
      plan = newPlan();
      plans.put((BitSet) absent.clone(), plan);
    }
    lastPlan = plan;
    return plan;
  }

  /** An insert sends an absent field as null, unless there is a default behind it or a rival. */
  private int[] findDecidingFields() {
    if (shape.isDeclared() && (operation == Operation.PUT || operation == Operation.CREATE)) {
      return new int[0];
    }
    return IntStream.range(0, target.columns().size())
        .filter(
            column ->
                !chooser.alwaysInserts()
                    || match.candidatesFor(column).size() > 1
                    || target.columns().get(column).fill() == Column.Fill.DEFAULT)
        .flatMap(column -> match.candidatesFor(column).stream().mapToInt(field -> field))
        .toArray();
  }

  /**
   * False if the table needs columns. It stops at a schema of which every record would be rejected.
   */
  private boolean fitsSchema() {
    try {
      if (match.schemaNeedsColumns()) {
        return false;
      }
      Map<Integer, Integer> fields = fieldsByColumn();
      for (int index = 0; index < target.columns().size(); index++) {
        Column column = target.columns().get(index);
        boolean required =
            chooser.alwaysInserts() && column.fill() == Column.Fill.NONE && !column.nullable();
        if (!fields.containsKey(index) && (required || chooser.identifies(index))) {
          throw new BadRowException(
              column.name(), "the schema has no field for this column, which needs a value");
        }
        if (!fields.containsKey(index) && chooser.wouldBeLost(index)) {
          throw new BadRowException(column.name(), ChangeChooser.NOT_KEPT);
        }
      }
      return true;
    } catch (BadRowException e) {
      throw new FatalException(
          "No record of this schema can load into table " + target.name() + ": " + e.getMessage());
    }
  }

  private RowPlan newPlan() {
    Map<Integer, Integer> fields = fieldsByColumn();
    ChangeChooser.Choice choice = chooser.choose(fields.keySet());
    List<RowPlan.Slot> slots = new ArrayList<>();
    for (int column : choice.change().columns()) {
      int field = fields.getOrDefault(column, FieldMatch.NO_FIELD);
      Field declared = field == FieldMatch.NO_FIELD ? null : shape.declaration(field);
      Conversion conversion =
          conversions.of(
              column, field == FieldMatch.NO_FIELD ? Typing.VALUES : shape.typingOf(field));
      DataType wider = widerType(column, declared);
      boolean isAllowed =
          wider != null && Objects.requireNonNull(target.table()).mayWidenTo(column, wider);
      Widening declaredWidening = wider != null && isAllowed ? new Widening(column, wider) : null;
      RowPlan.Remedy remedy =
          conversion instanceof RowPlan.Remedy own ? own : () -> declaredWidening;
      if (wider != null && !isAllowed && wider.kind() == TypeKind.DECIMAL) {
        conversion = withoutRounding(conversion);
      }
      if (declared != null && declared.type().isBitString()) {
        conversion = BitStrings.before(conversion, target.columns().get(column).type());
      }
      slots.add(new RowPlan.Slot(field, chooser.identifies(column), conversion, remedy));
    }
    return new RowPlan(columnSets.apply(choice), slots);
  }

  private Map<Integer, Integer> fieldsByColumn() {
    Map<Integer, Integer> fields = new HashMap<>();
    for (int column = 0; column < target.columns().size(); column++) {
      int field = match.fieldOf(column, absent);
      if (field != FieldMatch.NO_FIELD
          && target.columns().get(column).fill() != Column.Fill.GENERATED) {
        fields.put(column, field);
      }
    }
    return fields;
  }

  /** A user who asked for wider columns does not want digits lost where the store has none. */
  private static Conversion withoutRounding(Conversion conversion) {
    return value -> {
      if (conversion.apply(value)) {
        throw new BadRowException(
            "the number has more fraction digits than the column, whose scale this store cannot change; replace the column");
      }
      return false;
    };
  }

  /** What to ask for if a value does not fit its column, or null if that cannot help. */
  private @Nullable DataType widerType(int column, @Nullable Field declared) {
    if (declared == null
        || target.columns().get(column).inferred()
        || !target.rules().fields().addsColumns()
        || target.table() == null
        || !target.table().mayWiden(column)) {
      return null;
    }
    return Widening.toHold(
        target.columns().get(column).type(),
        declared.type(),
        target.table().traits().widestDecimal(),
        target.table().traits().has(Trait.WIDENS_ALL_KINDS));
  }
}
