package io.penstock.spi.format.schema;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.row.ExtraFields;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Builds rows from records that name their own fields. All share one shape, of the names seen
 * lately, so that records with different fields do not each need a plan. It belongs to one thread.
 *
 * <p>A reader calls {@link #begin}, fills a slot for each field, and calls {@link #finish}. If a
 * slot is null, old names had to make room, and it reads the record again from {@link #begin}.
 *
 * <p>After {@link #deferNewFields}, a new name joins the shape only if the consumer asks for it, or
 * in one of a few records. So names that recur get in, and ever-new names cost no new plans.
 */
public final class SchemalessRow {
  /** Names that this many records have not used are dropped, once there are enough of them. */
  private static final int REVIEW_INTERVAL = 4096;

  private static final int IDLE_NAMES_KEPT = 32;

  private final Row row = new Row();
  private final Value readName = new Value();
  private final long[] lastRecord = new long[Shape.MAX_FIELDS];
  private final Function<String, BadRowException> repeated;
  private final NamedValues deferred = new NamedValues();
  private final ExtraFields extras = new Extras();
  private FieldNames names = new FieldNames(List.of());
  private boolean namesChanged;
  private boolean beganEmpty;
  private long record;
  private int previous;

  private boolean defersNewFields;

  /** What {@link #previous} was when the last field was deferred. */
  private int deferredAfter;

  public SchemalessRow() {
    this(FieldNames::repeated);
  }

  /** With another fault for a name that comes twice in a record. */
  public SchemalessRow(Function<String, BadRowException> repeated) {
    this.repeated = repeated;
  }

  public void deferNewFields() {
    defersNewFields = true;
  }

  public void begin() {
    if (deferred.size() > 0) {
      deferred.clear();
      row.extras(null);
    }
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
    int index = names.indexOf(name, previous);
    return index == FieldNames.NONE ? add(name) : claim(index);
  }

  /** The name of the slot that was handed out last. */
  public String currentName() {
    return deferred.size() > 0 && deferredAfter == previous
        ? deferred.name(deferred.size() - 1)
        : names.list().get(previous);
  }

  public Row finish() {
    updateShape();
    if (deferred.size() > 0) {
      row.extras(extras);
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
    deferred.release();
  }

  private void updateShape() {
    if (namesChanged) {
      row.shape(Shape.undeclared(names.list()));
      namesChanged = false;
    }
  }

  private Value claim(int index) {
    if (lastRecord[index] == record) {
      throw repeated.apply(names.list().get(index));
    }
    lastRecord[index] = record;
    previous = index;
    return row.value(index);
  }

  private @Nullable Value add(String name) {
    if (names.list().size() + deferred.size() == Shape.MAX_FIELDS) {
      keepOnly(List.of());
      if (beganEmpty) {
        throw Shape.tooWide();
      }
      return null;
    }
    return defersNewFields && !admitsNewNames() ? defer(name) : addToShape(name);
  }

  /** True for a reader's first records, and then ever more rarely. */
  private boolean admitsNewNames() {
    return Long.bitCount(record) == 1 || record % REVIEW_INTERVAL == 0;
  }

  private Value defer(String name) {
    FieldNames.checkLength(name);
    Value slot = deferred.add(name);
    if (slot == null) {
      throw repeated.apply(name);
    }
    deferredAfter = previous;
    return slot;
  }

  private Value addToShape(String name) {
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

  private final class Extras implements ExtraFields {
    @Override
    public int size() {
      return deferred.size();
    }

    @Override
    public String name(int index) {
      return deferred.name(index);
    }

    @Override
    public Value value(int index) {
      return deferred.value(index);
    }

    @Override
    public void addToShape(Predicate<String> isNeeded) {
      deferred.takeOut(isNeeded, SchemalessRow.this::addToShape);
      updateShape();
      if (deferred.size() == 0) {
        row.extras(null);
      }
    }
  }
}
