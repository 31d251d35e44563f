package io.penstock.engine.record;

import io.penstock.engine.bind.Target;
import io.penstock.spi.format.nested.Nesting;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.NameMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a flattened {@code "address": null} set {@code address_city} and its siblings to null, so
 * that an upsert does not keep the old address. A null shows no members, so they are taken from the
 * table's columns. It belongs to one thread.
 */
final class NullObjects {
  /**
   * A column under an object.
   *
   * @param object the object's field
   * @param fields those that fill the column, the first of which takes the null
   */
  private record Member(int object, List<Integer> fields) {}

  private final Target target;
  private final Map<String, List<Integer>> columnsByPrefix = new HashMap<>();
  private final Row filled = new Row();
  private final List<Member> members = new ArrayList<>();
  private int[] objects = {};
  private @Nullable Shape shape;

  NullObjects(Target target) {
    this.target = target;
    for (String column : target.writableColumnNames()) {
      if (target.primaryKey().contains(column)) {
        continue;
      }
      String words = NameMatcher.snakeCase(column);
      for (int end = words.indexOf(Nesting.SEPARATOR, 1);
          end > 0;
          end = words.indexOf(Nesting.SEPARATOR, end + 1)) {
        columnsByPrefix
            .computeIfAbsent(NameMatcher.loosen(words.substring(0, end)), k -> new ArrayList<>())
            .addAll(target.columnsFor(column));
      }
    }
  }

  /** A field with a column of its own is no object: a null status leaves status_code alone. */
  boolean mayBeObject(String field) {
    return columnsByPrefix.containsKey(NameMatcher.loosen(field))
        && target.columnsFor(field).isEmpty();
  }

  /** The row itself, or a copy that has null members in place of its null objects. */
  Row expand(Row row) {
    // A schema has listed the members already.
    if (row.shape().isDeclared()) {
      return row;
    }
    if (row.shape() != shape) {
      plan(row.shape());
    }
    for (int object : objects) {
      if (row.value(object).kind() == ValueKind.NULL) {
        return copyWithNullMembers(row);
      }
    }
    return row;
  }

  void release() {
    filled.release();
  }

  private Row copyWithNullMembers(Row row) {
    filled.extras(row.extras());
    filled.message(row::message);
    for (int field = 0; field < filled.shape().size(); field++) {
      if (field < row.shape().size()) {
        filled.value(field).copyFrom(row.value(field));
      } else {
        filled.value(field).setAbsent();
      }
    }
    for (Member member : members) {
      if (row.value(member.object()).kind() == ValueKind.NULL) {
        filled.value(member.object()).setAbsent();
        if (areAbsent(member.fields())) {
          filled.value(member.fields().get(0)).setNull();
        }
      }
    }
    return filled;
  }

  private boolean areAbsent(List<Integer> fields) {
    for (int field : fields) {
      if (filled.value(field).kind() != ValueKind.ABSENT) {
        return false;
      }
    }
    return true;
  }

  private void plan(Shape newShape) {
    shape = newShape;
    List<String> names = new ArrayList<>(newShape.names());
    objects =
        IntStream.range(0, names.size()).filter(field -> mayBeObject(names.get(field))).toArray();
    Map<Integer, List<Integer>> fieldsByColumn = new LinkedHashMap<>();
    for (int field = 0; field < names.size() && objects.length > 0; field++) {
      for (int column : target.columnsFor(names.get(field))) {
        fieldsByColumn.computeIfAbsent(column, c -> new ArrayList<>()).add(field);
      }
    }
    members.clear();
    for (int object : objects) {
      for (int column :
          columnsByPrefix.getOrDefault(NameMatcher.loosen(names.get(object)), List.of())) {
        if (!fieldsByColumn.containsKey(column)) {
          fieldsByColumn.put(column, List.of(names.size()));
          names.add(target.columns().get(column).name());
        }
        members.add(new Member(object, fieldsByColumn.getOrDefault(column, List.of())));
      }
    }
    filled.shape(Shape.undeclared(names).typedLike(newShape));
  }
}
