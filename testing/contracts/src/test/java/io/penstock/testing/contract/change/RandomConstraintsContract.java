package io.penstock.testing.contract.change;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.SqlFixture;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random changes to related tables end as they do when plain SQL applies them one by one to twin
 * tables, and the same records are rejected.
 */
public abstract class RandomConstraintsContract extends SinkScenario<SqlFixture> {
  private static final String UNIQUE = ", UNIQUE (u)";
  private static final String CHECK = ", CHECK (v >= 0)";

  /** A value of v that fails every check. */
  private static final int BAD = -1_000_000;

  /** The constraints of the tables a, b and c. An @ stands before the name of a table. */
  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  public enum Schema {
    SECOND_KEY(UNIQUE + CHECK),
    COMPOSITE(", UNIQUE (u, r), CHECK (v + u >= 0)"),
    RESTRICTING(UNIQUE + CHECK, refersTo("a", "") + UNIQUE, refersTo("b", "") + CHECK),
    CASCADING(UNIQUE, refersTo("a", "CASCADE") + UNIQUE + CHECK, refersTo("b", "CASCADE")),
    NULLING(CHECK, refersTo("a", "SET NULL") + UNIQUE, refersTo("a", "CASCADE") + UNIQUE),
    TREE(refersTo("a", "") + UNIQUE),
    CASCADING_TREE(refersTo("a", "CASCADE") + CHECK),
    BY_SECOND_KEY(
        UNIQUE, ", FOREIGN KEY (r) REFERENCES @a (u) ON UPDATE CASCADE ON DELETE CASCADE");

    private final List<String> constraints;

    Schema(String... constraints) {
      this.constraints = List.of(constraints);
    }
  }

  /** How the records are applied. */
  protected enum Mode {
    UPSERT,
    PARTIAL,
    VERSIONED,
    SOFT_DELETE,
    INSERT,
    UPDATE,
    IGNORE
  }

  private final List<Long> rejected = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private Random random;
  private Mode mode;
  private boolean refersToItself;
  private int keys;
  private int rarity;
  private long offset;

  protected RandomConstraintsContract(SqlFixture store) {
    super(store);
  }

  @ParameterizedTest
  @EnumSource
  void endsAsIfEachRecordWereAppliedAlone(Schema schema) {
    assumeTrue(runs(schema));
    check(schema.constraints);
  }

  protected boolean runs(Schema schema) {
    return store.runsFullModels() || schema == Schema.RESTRICTING || schema == Schema.CASCADING;
  }

  /** Runs each mode in turn on the same tables, so that each finds rows that the others left. */
  protected void check(List<String> constraints) {
    createTables(constraints);
    long seed = Long.getLong("seed", 1);
    random = new Random(seed + constraints.hashCode());
    for (Mode next : Mode.values()) {
      mode = next;
      // A statement that inserts a child before its parent is accepted whole.
      if (mode != Mode.INSERT || !refersToItself) {
        runMode("seed " + seed + " and " + mode);
      }
    }
  }

  /** Lets a subclass add to a table, or to its twin, what a definition cannot hold. */
  protected void created(String prefix, String table) {}

  private void createTables(List<String> constraints) {
    for (String own : constraints) {
      String table = String.valueOf((char) ('a' + tables.size()));
      tables.add(table);
      refersToItself |= own.contains("@" + table);
      for (String prefix : List.of("", "twin_")) {
        store.execute(
            "CREATE TABLE %s%s (id int PRIMARY KEY, u int, r int, v int, ver int, gone int%s)"
                .formatted(prefix, table, own.replace("@", prefix)));
        created(prefix, table);
      }
    }
  }

  private void runMode(String description) {
    TaskDriver task = configure().startTask().assign(T0);
    for (int round = 0; round < (store.runsFullModels() ? 10 : 2); round++) {
      keys = pick(8, 25, 60);
      // A span in which the store refuses a row is split, which would hide a wrong plan for it.
      rarity = pick(8, 30, 200);
      IntStream.range(0, pick(20, 30, 60)).forEach(i -> change());
      task.drain();
      for (String table : tables) {
        assertThat(store.rows(table))
            .as("table %s with %s", table, description)
            .containsExactlyInAnyOrderElementsOf(store.rows("twin_" + table));
      }
      assertThat(sink.deadLetters().offsets().stream().distinct().sorted())
          .as("rejections with %s", description)
          .isEqualTo(rejected);
    }
    task.stop();
  }

  private DrivenSink configure() {
    List.of("version.column", "column.ver.source", "soft.delete.column", "cdc.format")
        .forEach(sink::unset);
    switch (mode) {
      case VERSIONED ->
          sink.set("version.column", "ver").set("column.ver.source", "envelope.source.ver");
      case SOFT_DELETE -> sink.set("soft.delete.column", "gone");
      default -> {}
    }
    if (sendsEvents()) {
      sink.set("cdc.format", "debezium").set("cdc.foreign.keys", "enforce");
    }
    return sink.set("insert.mode", sendsEvents() ? "upsert" : mode.name().toLowerCase(Locale.ROOT))
        .set("table.name.format", sendsEvents() ? "${source.table}" : "${value.table}")
        .set("unknown.fields", "ignore")
        .set("block.rows", pick(7, 1000))
        .tolerateErrors();
  }

  /** Only an event can say which table it deletes from. */
  private boolean sendsEvents() {
    return mode != Mode.INSERT && mode != Mode.UPDATE && mode != Mode.IGNORE;
  }

  private void change() {
    String table = tables.get(random.nextInt(tables.size()));
    int id = random.nextInt(keys) + (mode == Mode.INSERT && !isRare() ? (int) offset : 0);
    String event = "{'op':'%s','source':{'table':'" + table + "'%s},'%s':%s}";
    String twin = "twin_" + table;
    if (sendsEvents() && random.nextInt(rarity / 8 + 5) == 0) {
      int version = (int) offset / 10;
      boolean isGuarded = mode == Mode.VERSIONED && random.nextBoolean();
      produce(
          event.formatted(
              "d", isGuarded ? ",'ver':" + version : "", "before", "{'id':" + id + "}"));
      String delete = mode == Mode.SOFT_DELETE ? "UPDATE %s SET gone = 1" : "DELETE FROM %s";
      applyToTwin(
          delete.formatted(twin)
              + " WHERE id = "
              + id
              + (isGuarded ? " AND ver <= " + version : ""));
      offset++;
    } else {
      Map<String, Integer> fields = randomFields(table, id);
      // The store is asked only once about a key's changes that have the same values.
      for (int left = fields.containsValue(BAD) || isRare() ? pick(1, 3) : 1; left > 0; left--) {
        upsert(table, id, new LinkedHashMap<>(fields), event);
      }
      if (isRare() || fields.containsValue(BAD)) {
        upsert(table, id, randomFields(table, id), event);
      }
    }
  }

  private void upsert(String table, int id, Map<String, Integer> fields, String event) {
    String row = spell(fields, "'%s':%s", "'id':" + id + ",", "}");
    produce(
        sendsEvents()
            ? event.formatted("u", ",'ver':" + fields.get("ver"), "after", "{" + row)
            : "{'table':'" + table + "'," + row);
    if (mode == Mode.SOFT_DELETE) {
      fields.put("gone", 0);
    }
    write("twin_" + table, id, fields);
    offset++;
  }

  private Map<String, Integer> randomFields(String table, int id) {
    Map<String, Integer> fields = new LinkedHashMap<>();
    fields.put(
        "u", isRare() ? null : (Integer) (isRare() ? random.nextInt(keys) : id + pick(0, 0, 100)));
    fields.put("r", isRare() ? (Integer) random.nextInt(keys) : storedParent(table));
    // Stores differ on whether they check a row that changes nothing.
    boolean mayBeVoid = mode == Mode.VERSIONED || mode == Mode.IGNORE;
    fields.put("v", !mayBeVoid && isRare() ? BAD : random.nextInt(1000));
    if (mode == Mode.PARTIAL || mode == Mode.UPDATE) {
      fields.keySet().removeIf(field -> random.nextInt(3) == 0);
    }
    fields.put("ver", (int) offset / 10 + random.nextInt(4));
    return fields;
  }

  /** The key of some row of the table before, or null if it has none. */
  private Integer storedParent(String table) {
    String parent = tables.get(Math.max(0, tables.indexOf(table) - 1));
    List<String> ids =
        store.values("SELECT id FROM twin_%s WHERE id < %s ORDER BY id".formatted(parent, keys));
    return ids.isEmpty() || isRare() ? null : Integer.valueOf(ids.get(random.nextInt(ids.size())));
  }

  private void write(String twin, int id, Map<String, Integer> fields) {
    List<List<String>> stored = store.query("SELECT u, r FROM " + twin + " WHERE id = " + id);
    boolean exists = !stored.isEmpty();
    if (mode == Mode.INSERT || (!exists && mode != Mode.UPDATE)) {
      applyToTwin(
          "INSERT INTO %s (id, %s) VALUES (%s, %s)"
              .formatted(
                  twin, String.join(", ", fields.keySet()), id, spell(fields, "%2$s", "", "")));
    } else if (exists && mode != Mode.IGNORE) {
      // DuckDB would refuse to set these in a parent, even to the values that they have.
      List<Integer> held =
          stored.get(0).stream().map(text -> text == null ? null : Integer.valueOf(text)).toList();
      fields.remove("u", held.get(0));
      fields.remove("r", held.get(1));
      String guard = mode == Mode.VERSIONED ? " AND ver < " + fields.get("ver") : "";
      applyToTwin(
          "UPDATE %s SET %s WHERE id = %s%s"
              .formatted(twin, spell(fields, "%s = %s", "", ""), id, guard));
    }
  }

  private void applyToTwin(String sql) {
    try {
      store.execute(sql);
    } catch (RuntimeException refusal) {
      assertThat(refusal).cause().hasMessageMatching("(?is).*(constraint|duplicate).*");
      rejected.add(offset);
    }
  }

  private static String spell(Map<String, Integer> fields, String form, String start, String end) {
    return fields.entrySet().stream()
        .map(field -> form.formatted(field.getKey(), field.getValue()))
        .collect(joining(",", start, end));
  }

  private static String refersTo(String parent, String onDelete) {
    return ", FOREIGN KEY (r) REFERENCES @%s (id)".formatted(parent)
        + (onDelete.isEmpty() ? "" : " ON DELETE " + onDelete);
  }

  private boolean isRare() {
    return random.nextInt(rarity) == 0;
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
