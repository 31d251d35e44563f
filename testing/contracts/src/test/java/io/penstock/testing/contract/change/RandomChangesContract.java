package io.penstock.testing.contract.change;

import static io.penstock.testing.fixture.ColumnSpec.Rule.DEFAULT_5;
import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.StoreFixture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random puts, partial updates and deletes, in random batches and with restarts, end as in a map.
 */
public abstract class RandomChangesContract extends KeyedScenario {
  private static final List<String> FIELDS = List.of("a", "b", "q");

  /** Each takes another way through the planning of changes. */
  enum Variant {
    PLAIN,
    CHECKED,
    REQUIRED,
    SECOND_KEY,
    /** The key has no index. */
    UNINDEXED,
    VERSIONED,
    SOFT_DELETE,
    WHOLE_ROWS,
    IGNORE
  }

  private final Map<Integer, Map<String, Integer>> model = new HashMap<>();
  private final List<Long> rejected = new ArrayList<>();
  private Variant variant;
  private Random random;
  private long offset;

  protected RandomChangesContract(StoreFixture store) {
    super(store);
  }

  @ParameterizedTest
  @EnumSource
  void endsLikeThePlainModel(Variant chosen) {
    variant = chosen;
    random = new Random(Long.getLong("seed", 1) + chosen.name().hashCode());
    prepare();
    TaskDriver task = startTask();
    for (int round = 0; round < (store.runsFullModels() ? 12 : 4); round++) {
      int keys = pick(3, 30, 300);
      IntStream.range(0, pick(5, 40, 150)).forEach(i -> change(random.nextInt(keys)));
      task.poll(1 + random.nextInt(200));
      if (random.nextInt(3) == 0) {
        task.drain();
        assertLikeTheModel();
      }
      if (random.nextInt(3) == 0) {
        task.abandon();
        task = startTask();
      }
    }
    task.drain();

    assertLikeTheModel();
  }

  private void prepare() {
    ColumnSpec.Rule ruleOfB =
        switch (variant) {
          case CHECKED -> ColumnSpec.Rule.NOT_NEGATIVE;
          case REQUIRED -> ColumnSpec.Rule.NOT_NULL;
          case SECOND_KEY -> ColumnSpec.Rule.UNIQUE;
          default -> ColumnSpec.Rule.NONE;
        };
    store.createTable(
        "t",
        INT32.named("id", variant == Variant.UNINDEXED ? ColumnSpec.Rule.NONE : KEY),
        INT32.named("a"),
        INT32.named("b", ruleOfB),
        INT32.named("q", DEFAULT_5),
        INT32.named("mark"));
    switch (variant) {
      case VERSIONED -> sink.set("version.column", "mark").set("version.delete.enabled", true);
      case UNINDEXED -> sink.set("pk.mode", "record_value").set("pk.fields", "id");
      case SOFT_DELETE -> sink.set("soft.delete.column", "mark");
      case WHOLE_ROWS -> sink.set("partial.updates", false);
      case IGNORE -> sink.set("insert.mode", "ignore");
      default -> {}
    }
    sink.tolerateErrors();
  }

  private TaskDriver startTask() {
    return sink.set("block.rows", pick(3, 20, 1000))
        .set("commit.rows", pick(10, 80, 1000))
        .set("pipeline.parsers", pick(1, 3))
        .startTask()
        .assign(T0);
  }

  private void change(int id) {
    if (random.nextInt(6) == 0) {
      produceTombstone(id);
      model.computeIfPresent(
          id, (key, old) -> variant == Variant.SOFT_DELETE ? with(old, Map.of("mark", 1)) : null);
    } else {
      Map<String, Integer> fields = randomFields(id);
      produce(
          fields.entrySet().stream()
              .map(field -> "'" + field.getKey() + "':" + field.getValue())
              .collect(Collectors.joining(",", "{", "}")));
      put(id, fields);
    }
    offset++;
  }

  private Map<String, Integer> randomFields(int id) {
    Map<String, Integer> fields = new TreeMap<>(Map.of("id", id));
    boolean whole = random.nextInt(4) > 0;
    for (String field : FIELDS) {
      if (whole || random.nextBoolean()) {
        fields.put(
            field, random.nextInt(40) == 0 ? pick(null, -1) : (Integer) random.nextInt(4000));
      }
    }
    if (variant == Variant.VERSIONED) {
      fields.put("mark", (int) offset / 20 + random.nextInt(8));
    }
    return fields;
  }

  private void put(int id, Map<String, Integer> fields) {
    Map<String, Integer> old = model.get(id);
    if (old != null
        && (variant == Variant.IGNORE
            || (variant == Variant.VERSIONED && fields.get("mark") <= old.get("mark")))) {
      return;
    }
    Map<String, Integer> kept = old == null ? Map.of("q", 5) : old;
    if (variant == Variant.WHOLE_ROWS) {
      kept = Collections.singletonMap("q", kept.get("q"));
    }
    Map<String, Integer> next =
        with(with(kept, fields), variant == Variant.SOFT_DELETE ? Map.of("mark", 0) : Map.of());
    if (isRefused(id, next.get("b"))) {
      rejected.add(offset);
    } else {
      model.put(id, next);
    }
  }

  private boolean isRefused(int id, Integer b) {
    return switch (variant) {
      case CHECKED -> b != null && b < 0;
      case REQUIRED -> b == null;
      case SECOND_KEY ->
          b != null
              && model.values().stream()
                  .anyMatch(other -> other.get("id") != id && b.equals(other.get("b")));
      default -> false;
    };
  }

  private void assertLikeTheModel() {
    assertThat(store.rows("t"))
        .containsExactlyInAnyOrderElementsOf(
            model.values().stream()
                .map(r -> row(r.get("id"), r.get("a"), r.get("b"), r.get("q"), r.get("mark")))
                .toList());
    assertThat(sink.deadLetters().offsets().stream().distinct().sorted()).isEqualTo(rejected);
  }

  private static Map<String, Integer> with(Map<String, Integer> base, Map<String, Integer> more) {
    Map<String, Integer> both = new HashMap<>(base);
    both.putAll(more);
    return both;
  }

  private Integer pick(Integer... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
