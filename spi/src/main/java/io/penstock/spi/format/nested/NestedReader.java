package io.penstock.spi.format.nested;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.format.Payload;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies {@link Nesting} to the records that a reader of any format has read whole. */
public final class NestedReader implements RowReader {
  /**
   * How the records of one shape are read.
   *
   * @param rootField the field in which the path to the root starts
   * @param structs null if the rows have no schema
   * @param withElement the records' shape, with one element in place of a list at the root
   */
  private record Plan(int rootField, @Nullable StructFlattener structs, Shape withElement) {}

  private final RowReader records;
  private final Nesting nesting;
  private final byte[][] root;
  private final SchemalessFlattener schemaless;
  private final Map<Shape, Plan> plans = new RecentlyUsed<>();
  private final Row declared = new Row();
  private final Row message = new Row();

  /** Holds a list of rows, or a schemaless record as a map. */
  private final Row held = new Row();

  private final Supplier<Row> messageSupplier = this::currentMessage;
  private Row record = message;
  private @Nullable Value element;

  public NestedReader(RowReader records, Nesting nesting) {
    this.records = records;
    this.nesting = nesting;
    this.root = nesting.root().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    this.schemaless = new SchemalessFlattener(nesting);
    held.ensureSlots(1);
  }

  @Override
  public void read(Payload payload, Consumer<Row> rows) {
    records.read(payload, whole -> split(whole, rows));
  }

  @Override
  public boolean holdsNull(Payload payload) {
    return records.holdsNull(payload);
  }

  @Override
  public void deferNewFields() {
    schemaless.deferNewFields();
  }

  @Override
  public void release() {
    records.release();
    schemaless.release();
    declared.release();
    message.release();
    held.release();
  }

  private void split(Row whole, Consumer<Row> rows) {
    Plan plan = plans.computeIfAbsent(whole.shape(), this::plan);
    record = whole;
    element = null;
    if (root.length == 0 && plan.structs() == null && !hasObjects(whole)) {
      rows.accept(whole);
      return;
    }
    if (root.length == 0) {
      emit(flatten(whole, plan), rows);
      return;
    }
    Value found = rootIn(whole, plan.rootField());
    if (found.kind() == ValueKind.MAP) {
      emit(rowOf(found, plan), rows);
      return;
    }
    Value list = takeList(found, plan);
    for (int i = 0; i < list.size(); i++) {
      Value next = list.child(i);
      if (schemaless.expand(next) != ValueKind.MAP) {
        throw nesting.notAnObject();
      }
      element = next;
      emit(rowOf(next, plan), rows);
    }
  }

  private static boolean hasObjects(Row row) {
    for (int i = 0; i < row.shape().size(); i++) {
      if (row.value(i).kind() == ValueKind.MAP || row.value(i).kind() == ValueKind.JSON) {
        return true;
      }
    }
    return false;
  }

  /** Moves the list out of the record, and keeps what is around it as the rows' message. */
  private Value takeList(Value found, Plan plan) {
    Value list = held.value(0);
    list.exchange(found);
    found.setMap();
    message.shape(plan.withElement());
    for (int i = 0; i < record.shape().size(); i++) {
      message.value(i).copyFrom(record.value(i));
    }
    return list;
  }

  private Row currentMessage() {
    if (element == null) {
      return record;
    }
    rootIn(message, plans.computeIfAbsent(record.shape(), this::plan).rootField())
        .copyFrom(element);
    return message;
  }

  private Value rootIn(Row whole, int rootField) {
    Value value = rootField < 0 ? null : whole.value(rootField);
    for (int i = 1; i < root.length && value != null; i++) {
      schemaless.expand(value);
      value = value.entry(root[i]);
    }
    if (value == null
        || (schemaless.expand(value) != ValueKind.MAP && value.kind() != ValueKind.LIST)) {
      throw nesting.noRoot();
    }
    return value;
  }

  private Row flatten(Row whole, Plan plan) {
    if (plan.structs() != null) {
      plan.structs().copy(whole, declared);
      return declared;
    }
    Value map = held.value(0);
    map.setMap();
    for (int i = 0; i < whole.shape().size(); i++) {
      if (whole.value(i).kind() != ValueKind.ABSENT) {
        map.addChild().setText(whole.shape().names().get(i));
        map.addChild().copyFrom(whole.value(i));
      }
    }
    return schemaless.copy(map);
  }

  private Row rowOf(Value object, Plan plan) {
    if (plan.structs() == null) {
      return schemaless.copy(object);
    }
    plan.structs().copy(object, declared);
    return declared;
  }

  private void emit(Row row, Consumer<Row> rows) {
    row.message(messageSupplier);
    rows.accept(row);
  }

  private Plan plan(Shape shape) {
    int rootField = root.length == 0 ? -1 : shape.names().indexOf(nesting.root().get(0));
    if (!shape.isDeclared()) {
      return new Plan(rootField, null, shape);
    }
    DataType whole =
        withElement(
            DataType.struct(IntStream.range(0, shape.size()).mapToObj(shape::field).toList()),
            nesting.root());
    DataType rows = whole;
    for (String name : nesting.root()) {
      rows = rows == null ? null : rows.memberType(name);
    }
    boolean areStructs = rows != null && rows.kind() == TypeKind.STRUCT;
    return new Plan(
        rootField,
        areStructs && rows != null ? new StructFlattener(rows.fields(), nesting) : null,
        Shape.declared(whole.fields()));
  }

  /** The type with the element's type in place of a list at the end of the path. */
  private static DataType withElement(DataType type, List<String> path) {
    if (path.isEmpty()) {
      return type.kind() == TypeKind.LIST || type.kind() == TypeKind.ARRAY ? type.element() : type;
    }
    List<String> rest = path.subList(1, path.size());
    if (type.kind() == TypeKind.MAP) {
      Field values = type.fields().get(1);
      return DataType.map(
          type.fields().get(0).type(), withElement(values.type(), rest), values.nullable());
    }
    if (type.kind() != TypeKind.STRUCT) {
      return type;
    }
    return DataType.struct(
        type.fields().stream()
            .map(
                field ->
                    field.name().equals(path.get(0))
                        ? new Field(field.name(), withElement(field.type(), rest), field.nullable())
                        : field)
            .toList());
  }
}
