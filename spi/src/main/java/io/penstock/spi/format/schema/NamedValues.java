package io.penstock.spi.format.schema;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A reusable list of values with distinct names. It belongs to one thread. */
final class NamedValues {
  private final List<String> names = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final Row slots = new Row();

  int size() {
    return names.size();
  }

  String name(int index) {
    return names.get(index);
  }

  Value value(int index) {
    return slots.value(index);
  }

  /** The slot for a new value, or null if the name is taken. */
  @Nullable Value add(String name) {
    if (!taken.add(name)) {
      return null;
    }
    names.add(name);
    slots.ensureSlots(names.size());
    return slots.value(names.size() - 1);
  }

  /** Moves the values whose names pass a test to other slots. The rest keep their order. */
  void takeOut(Predicate<String> test, Function<String, Value> destination) {
    int kept = 0;
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (test.test(name)) {
        taken.remove(name);
        destination.apply(name).exchange(slots.value(i));
      } else if (kept++ < i) {
        names.set(kept - 1, name);
        slots.value(kept - 1).exchange(slots.value(i));
      }
    }
    names.subList(kept, names.size()).clear();
  }

  void clear() {
    // Clearing the set would cost as much as the widest record so far.
    names.forEach(taken::remove);
    names.clear();
  }

  void release() {
    slots.release();
  }
}
