package io.penstock.spi.format.nested;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes flat rows of the records of one schema, keeping the declared types. Only structs are
 * flattened: the keys of a map are data. All the fields of a null struct are null.
 */
final class StructFlattener {
  /** A field of the row, or else a struct whose members are flattened. */
  @SuppressWarnings("ArrayRecordComponent") // Members are never compared.
  private record Member(byte[] name, int field, Member[] members) {}

  private static final int STRUCT = -1;
  private static final Member[] NO_MEMBERS = {};

  private final Nesting nesting;
  private final Map<String, Field> flatFields = new LinkedHashMap<>();
  private final Value nullValue = new Value();
  private final Member[] members;
  private final Shape shape;

  StructFlattener(List<Field> fields, Nesting nesting) {
    this.nesting = nesting;
    this.members = plan(fields, "", 1, false);
    this.shape = Shape.declared(List.copyOf(flatFields.values()));
    nullValue.setNull();
  }

  void copy(Value struct, Row into) {
    into.shape(shape);
    copyMembers(members, struct, into);
  }

  void copy(Row record, Row into) {
    into.shape(shape);
    for (int i = 0; i < members.length; i++) {
      copyMember(members[i], record.value(i), into);
    }
  }

  private Member[] plan(List<Field> fields, String prefix, int level, boolean inNullable) {
    List<Member> planned = new ArrayList<>();
    for (Field field : fields) {
      String flatName = prefix + field.name();
      boolean nullable = inNullable || field.nullable();
      byte[] name = field.name().getBytes(UTF_8);
      if (field.type().kind() == TypeKind.STRUCT && nesting.flattens(flatName, level)) {
        Member[] inner =
            plan(field.type().fields(), flatName + Nesting.SEPARATOR, level + 1, nullable);
        planned.add(new Member(name, STRUCT, inner));
      } else {
        planned.add(new Member(name, add(new Field(flatName, field.type(), nullable)), NO_MEMBERS));
      }
    }
    return planned.toArray(Member[]::new);
  }

  private int add(Field field) {
    if (flatFields.size() == Shape.MAX_FIELDS) {
      throw Shape.tooWide();
    }
    if (flatFields.putIfAbsent(field.name(), field) != null) {
      throw Nesting.collision(field.name());
    }
    return flatFields.size() - 1;
  }

  private void copyMembers(Member[] planned, Value struct, Row into) {
    for (int i = 0; i < planned.length; i++) {
      copyMember(planned[i], valueOf(struct, planned[i].name(), i), into);
    }
  }

  private void copyMember(Member member, Value value, Row into) {
    if (member.field() == STRUCT) {
      copyMembers(member.members(), value, into);
    } else {
      into.value(member.field()).copyFrom(value);
    }
  }

  /** Members mostly come in the order of their schema, so the search starts there. */
  private Value valueOf(Value struct, byte[] name, int position) {
    int entries = struct.kind() == ValueKind.MAP ? struct.size() / 2 : 0;
    if (position < entries && struct.child(2 * position).sliceEquals(name)) {
      return struct.child(2 * position + 1);
    }
    Value found = struct.entry(name);
    return found == null ? nullValue : found;
  }
}
