package io.penstock.engine.convert;

import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.NameMatcher;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Puts the entries of a map or JSON object in the order of a struct's fields. */
final class StructConversion implements Conversion {
  private final Json json = new Json();
  private final NameIndex names;
  private final NameMatcher spellings;
  private final MemberConversion[] members;
  private final Value[] found;
  private final boolean[] seen;

  /** Whether the fields are called 1, 2 and so on, as in a tuple, and so a list will do too. */
  private final boolean isPositional;

  StructConversion(List<Field> fields, List<Conversion> conversions) {
    names = new NameIndex(fields.stream().map(Field::name).toList());
    spellings = new NameMatcher(fields.stream().map(Field::name).toList());
    members = new MemberConversion[fields.size()];
    found = new Value[fields.size()];
    seen = new boolean[fields.size()];
    isPositional =
        IntStream.range(0, fields.size())
            .allMatch(i -> fields.get(i).name().equals(Integer.toString(i + 1)));
    Arrays.setAll(members, i -> new MemberConversion(fields.get(i), conversions.get(i)));
    Arrays.setAll(found, i -> new Value());
  }

  @Override
  public boolean apply(Value value) {
    json.expandIfOpens(value, '{');
    if (isPositional) {
      json.expandIfOpens(value, '[');
      if (value.kind() == ValueKind.LIST && value.size() == members.length) {
        return convertMembers(value);
      }
    }
    if (value.kind() != ValueKind.MAP) {
      throw Rejections.wrongKind(value, "a record or a JSON object");
    }
    Arrays.fill(seen, false);
    for (int i = 0; i < value.size(); i += 2) {
      Value key = value.child(i);
      int field = key.kind() == ValueKind.TEXT ? fieldOf(key) : -1;
      if (field < 0 && value.child(i + 1).isMissing()) {
        continue;
      }
      if (field < 0) {
        throw Rejections.of(
            key,
            Reason.plain("is not one of the struct's fields " + names + "; add it to the type"));
      }
      if (seen[field]) {
        throw Rejections.of(key, "appears more than once as a field of the struct");
      }
      seen[field] = true;
      found[field].exchange(value.child(i + 1));
    }
    value.setList();
    for (int field = 0; field < members.length; field++) {
      Value child = value.addChild();
      if (seen[field]) {
        child.exchange(found[field]);
      } else {
        child.setAbsent();
      }
    }
    return convertMembers(value);
  }

  private int fieldOf(Value name) {
    int exact = names.indexOf(name);
    return exact >= 0 ? exact : spellings.indexOf(name.asString());
  }

  private boolean convertMembers(Value list) {
    boolean warning = false;
    for (int field = 0; field < members.length; field++) {
      Value member = list.child(field);
      ByteBuffer fallback = members[field].field().encodedDefault();
      if (fallback != null && member.kind() == ValueKind.ABSENT) {
        ValueCodec.read(fallback.duplicate(), member);
      } else {
        warning |= members[field].apply(member);
      }
    }
    return warning;
  }
}
