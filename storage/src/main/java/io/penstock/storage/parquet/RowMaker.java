package io.penstock.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Takes the values that parquet-java assembles, and puts them straight into a row's slots. */
final class RowMaker extends RecordMaterializer<Row> {
  private final int slots;
  private final GroupConverter root;
  private Row row = new Row();

  RowMaker(MessageType wanted, List<String> columns) {
    slots = columns.size();
    root =
        members(
            wanted,
            field -> {
              int slot = columns.indexOf(wanted.getFieldName(field));
              return () -> row.value(slot);
            },
            () -> {});
  }

  /** Makes this the row that the next record goes into. */
  void fill(Row next) {
    row = next;
    row.ensureSlots(slots);
    for (int slot = 0; slot < slots; slot++) {
      row.value(slot).setNull();
    }
  }

  @Override
  public Row getCurrentRecord() {
    return row;
  }

  @Override
  public GroupConverter getRootConverter() {
    return root;
  }

  /** The slot is asked for once for each value. */
  private static Converter converter(Type type, Supplier<Value> slot) {
    if (type.isPrimitive()) {
      return new ScalarMaker(type.asPrimitiveType(), slot);
    }
    GroupType group = type.asGroupType();
    Value[] open = new Value[1];
    return switch (FileTypes.kindOf(group)) {
      case LIST -> {
        Supplier<Value> added = () -> open[0].addChild();
        Converter repeated =
            FileTypes.wrappedElement(group) == null
                ? converter(group.getType(0), added)
                : entry(group.getType(0).asGroupType(), added);
        yield group(
            () -> {
              open[0] = slot.get();
              open[0].setList();
            },
            repeated);
      }
      case MAP ->
          group(
              () -> {
                open[0] = slot.get();
                open[0].setMap();
              },
              entry(group.getType(0).asGroupType(), () -> open[0].addChild()));
      default -> {
        byte[][] names =
            group.getFields().stream()
                .map(field -> field.getName().getBytes(UTF_8))
                .toArray(byte[][]::new);
        yield members(
            group,
            field -> () -> open[0].child(2 * field + 1),
            () -> {
              open[0] = slot.get();
              open[0].setMap();
              for (byte[] name : names) {
                open[0].addChild().setSlice(ValueKind.TEXT, name);
                open[0].addChild().setNull();
              }
            });
      }
    };
  }

  /** A list's element, or a map's key and value. */
  private static Converter entry(GroupType repeated, Supplier<Value> added) {
    Value[] parts = new Value[repeated.getFieldCount()];
    return members(
        repeated,
        field -> () -> parts[field],
        () -> {
          for (int i = 0; i < parts.length; i++) {
            parts[i] = added.get();
            parts[i].setNull();
          }
        });
  }

  /** A repeated member is a list that is never null. */
  private static GroupConverter members(
      GroupType group, IntFunction<Supplier<Value>> slots, Runnable start) {
    List<Supplier<Value>> lists = new ArrayList<>();
    Converter[] children = new Converter[group.getFieldCount()];
    for (int i = 0; i < children.length; i++) {
      Supplier<Value> slot = slots.apply(i);
      boolean repeated = group.getType(i).isRepetition(Type.Repetition.REPEATED);
      if (repeated) {
        lists.add(slot);
      }
      children[i] = converter(group.getType(i), repeated ? () -> slot.get().addChild() : slot);
    }
    return group(
        () -> {
          start.run();
          lists.forEach(list -> list.get().setList());
        },
        children);
  }

  private static GroupConverter group(Runnable start, Converter... children) {
    return new GroupConverter() {
      @Override
      public Converter getConverter(int field) {
        return children[field];
      }

      @Override
      public void start() {
        start.run();
      }

      @Override
      public void end() {}
    };
  }
}
