package io.penstock.spi.format.nested;

import io.penstock.spi.format.schema.FieldNames;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the nested members that records have had, so that each flat name is built only once. It
 * belongs to one thread.
 */
final class MemberTree {
  /** Objects count too, and a record may have as many of them as it has fields. */
  private static final int MAX_MEMBERS = 2 * Shape.MAX_FIELDS;

  private final Nesting nesting;
  private final Value readName = new Value();
  private Member top;
  private int size;
  private int sizeBeforeRecord;
  private long record;

  MemberTree(Nesting nesting) {
    this.nesting = nesting;
    this.top = new Member("", 0, FieldNames.NONE);
  }

  /** Starts a record, and returns the member that stands for all of it. */
  Member begin() {
    if (size > MAX_MEMBERS) {
      top = new Member("", 0, FieldNames.NONE);
      size = 0;
    }
    sizeBeforeRecord = size;
    record++;
    return top;
  }

  final class Member {
    final String flatName;
    final int level;

    /** Whether its members become fields, if it holds an object. */
    final boolean isFlattened;

    private final int index;
    private final List<Member> children = new ArrayList<>();
    private @Nullable FieldNames childNames;
    private long lastRecord;

    private Member(String flatName, int level, int index) {
      this.flatName = flatName;
      this.level = level;
      this.index = index;
      this.isFlattened = nesting.flattens(flatName, level);
    }

    /** Takes the name and the colon of the member that follows {@code previous} in this object. */
    Member child(JsonCursor json, @Nullable Member previous) {
      json.peek();
      int likely = childNames().takeLikely(json, indexOf(previous));
      if (likely != FieldNames.NONE) {
        return claim(likely);
      }
      json.readName(readName);
      return child(readName, previous);
    }

    Member child(Value name, @Nullable Member previous) {
      int known = childNames().indexOf(name, indexOf(previous));
      return claim(known != FieldNames.NONE ? known : add(FieldNames.decode(name)));
    }

    private int add(String name) {
      if (size - sizeBeforeRecord == MAX_MEMBERS) {
        throw Shape.tooWide();
      }
      String flat = level == 0 ? name : flatName + Nesting.SEPARATOR + name;
      FieldNames.checkLength(flat);
      int added = childNames().add(name);
      children.add(new Member(flat, level + 1, added));
      size++;
      return added;
    }

    private Member claim(int childIndex) {
      Member child = children.get(childIndex);
      if (child.lastRecord == record) {
        throw FieldNames.repeated(child.flatName);
      }
      child.lastRecord = record;
      return child;
    }

    private FieldNames childNames() {
      if (childNames == null) {
        childNames = new FieldNames(List.of());
      }
      return childNames;
    }

    private int indexOf(@Nullable Member child) {
      return child == null ? FieldNames.NONE : child.index;
    }
  }
}
