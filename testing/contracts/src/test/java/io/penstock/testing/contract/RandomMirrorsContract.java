package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.fixture.StoreFixture.Capability;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A source changes parents, children and a table with no key at random. Its topics are loaded in
 * random order and batches, with restarts, and the mirror ends like the source.
 */
public abstract class RandomMirrorsContract extends MirrorScenario<ExportFixture> {
  private static final List<String> TABLES = List.of("parents", "children", "notes");

  private record Child(int parent, int part) {}

  private record Note(Integer a, Integer b) {
    String json() {
      return "{'a':%s,'b':%s}".formatted(a, b);
    }
  }

  private final Random random = new Random(Long.getLong("seed", 1));
  private final Map<Integer, Integer> parents = new TreeMap<>();
  private final Map<Integer, Child> children = new TreeMap<>();
  private final List<Note> notes = new ArrayList<>();

  public RandomMirrorsContract(ExportFixture store) {
    super(store);
  }

  @Test
  void endsLikeItsSource() {
    store.createTable("parents", INT32.named("id", KEY), INT32.named("v"));
    store.createTable("notes", INT32.named("a"), INT32.named("b"));
    if (store.has(Capability.SUSPENDS_FOREIGN_KEYS)) {
      store.execute(
          "CREATE TABLE children (id int NOT NULL, parent int, part int NOT NULL, PRIMARY KEY (id, part), FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE)");
    } else {
      store.createTable(
          "children", INT32.named("id", KEY), INT32.named("parent"), INT32.named("part", KEY));
    }

    for (int round = 0; round < 10; round++) {
      for (int i = random.nextInt(60); i >= 0; i--) {
        changeParent(random.nextInt(8));
        changeChild(random.nextInt(120));
      }
      IntStream.range(0, 12).forEach(i -> changeNote());
      sink.set("block.rows", 5 << random.nextInt(6)).set("commit.rows", 20 << random.nextInt(5));
      TaskDriver task = sink.startTask().assign(topicOf(TABLES.get(random.nextInt(TABLES.size()))));
      task.poll(1 + random.nextInt(200));
      if (random.nextBoolean()) {
        task.drain();
      }
      task.abandon();
    }
    sink.load();

    assertThat(store.rows("parents"))
        .containsExactlyInAnyOrderElementsOf(
            parents.entrySet().stream().map(p -> row(p.getKey(), p.getValue())).toList());
    assertThat(store.rows("children"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            children.entrySet().stream()
                .map(c -> row(c.getKey(), c.getValue().parent(), c.getValue().part()))
                .toList());
    assertThat(store.rows("notes"))
        .containsExactlyInAnyOrderElementsOf(
            notes.stream().map(note -> row(note.a(), note.b())).toList());
  }

  private void changeParent(int id) {
    if (parents.containsKey(id) && random.nextInt(5) == 0) {
      parents.remove(id);
      delete("parents", id);
      List.copyOf(children.keySet()).stream()
          .filter(child -> children.get(child).parent() == id)
          .forEach(this::deleteChild);
    } else {
      int value = random.nextInt(1000);
      write("parents", id, parents.put(id, value) == null, "{'id':%d,'v':%d}".formatted(id, value));
    }
  }

  private void changeChild(int id) {
    Child child = new Child(random.nextInt(8), 1 + random.nextInt(3));
    if (parents.containsKey(child.parent())) {
      write(
          "children",
          id,
          children.put(id, child) == null,
          "{'id':%d,'parent':%d,'part':%d}".formatted(id, child.parent(), child.part()));
    } else if (children.containsKey(id)) {
      deleteChild(id);
    }
  }

  /** The old row has filler outside the source's key. */
  private void deleteChild(int id) {
    children.remove(id);
    event("children", "d", "{'id':" + id + "}", "{'id':" + id + ",'parent':null,'part':0}", null);
  }

  private void changeNote() {
    Note next = new Note(smallOrNull(), smallOrNull());
    int choice = notes.isEmpty() ? 0 : random.nextInt(4);
    if (choice < 2) {
      notes.add(next);
      event("notes", "c", null, null, next.json());
    } else if (choice == 2) {
      event("notes", "u", null, notes.set(random.nextInt(notes.size()), next).json(), next.json());
    } else {
      event("notes", "d", null, notes.remove(random.nextInt(notes.size())).json(), null);
    }
  }

  private Integer smallOrNull() {
    return random.nextInt(3) == 0 ? null : (Integer) random.nextInt(2);
  }

  private void write(String table, int id, boolean isNew, String row) {
    event(table, isNew ? "c" : "u", "{'id':" + id + "}", null, row);
  }
}
