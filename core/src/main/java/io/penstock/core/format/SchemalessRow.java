package io.penstock.core.format;

import io.penstock.core.json.JsonCursor;
import io.penstock.core.row.Row;
import io.penstock.core.row.Shape;
import io.penstock.core.row.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds rows from records that name their own fields. All share one shape, of the names seen
 * lately, so that records with different fields do not each need a plan. It belongs to one thread.
 *
 * <p>A reader calls {@link #begin}, fills a slot for each field, and calls {@link #finish}. If a
 * slot is null, old names had to make room, and it reads the record again from {@link #begin}.
 */
public final class SchemalessRow {
  /** Names that this many records have not used are dropped, once there are enough of them. */
  private static final int REVIEW_INTERVAL = 4096;

  private static final int IDLE_NAMES_KEPT = 32;

  private final Row row = new Row();
  private final Value readName = new Value();
  private final long[] lastRecord = new long[Shape.MAX_FIELDS];
  private FieldNames names = new FieldNames(List.of());
  private boolean namesChanged;
  private boolean beganEmpty;
  private long record;
  private int previous;

  public void begin() {
    if (++record % REVIEW_INTERVAL == 0) {
      dropIdleNames();
    }
    beganEmpty = names.list().isEmpty();
    previous = FieldNames.NONE;
  }

  private @Nullable Value slot(Value name) {
    int index = names.indexOf(name, previous);
    return index == FieldNames.NONE ? add(FieldNames.decode(name)) : claim(index);
  }

  /** Takes a member's name and its colon from the cursor. */
  public @Nullable Value slot(JsonCursor json) {
    json.peek();
    int likely = names.takeLikely(json, previous);
    if (likely != FieldNames.NONE) {
      return claim(likely);
    }
    json.readName(readName);
    return slot(readName);
  }

  public @Nullable Value slot(String name) {
    int index = names.indexOf(name);
    return index == FieldNames.NONE ? add(name) : claim(index);
  }

  /** The name of the slot that was handed out last. */
  public String currentName() {
    return names.list().get(previous);
  }

  public Row finish() {
    if (namesChanged) {
      row.shape(Shape.undeclared(names.list()));
      namesChanged = false;
    }
    int count = names.list().size();
    for (int i = 0; i < count; i++) {
      if (lastRecord[i] != record) {
        row.value(i).setAbsent();
      }
    }
    return row;
  }

  public void release() {
    row.release();
  }

  private Value claim(int index) {
    if (lastRecord[index] == record) {
      throw FieldNames.repeated(names.list().get(index));
    }
    lastRecord[index] = record;
    previous = index;
    return row.value(index);
  }

  private @Nullable Value add(String name) {
    if (names.list().size() == Shape.MAX_FIELDS) {
      keepOnly(List.of());
      if (beganEmpty) {
        throw Shape.tooWide();
      }
      return null;
    }
    int index = names.add(name);
    namesChanged = true;
    row.ensureSlots(index + 1);
    return claim(index);
  }

  private void dropIdleNames() {
    List<String> used = new ArrayList<>();
    for (int i = 0; i < names.list().size(); i++) {
      if (record - lastRecord[i] <= REVIEW_INTERVAL) {
        used.add(names.list().get(i));
      }
    }
    if (names.list().size() - used.size() > IDLE_NAMES_KEPT) {
      keepOnly(used);
    }
  }

  private void keepOnly(List<String> kept) {
    names = new FieldNames(kept);
    namesChanged = true;
  }
}
