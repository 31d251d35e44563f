package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.Effort;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.ColumnSpec.Rule;
import io.penstock.testing.fixture.StoreFixture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever befalls two tasks, the table ends up with each good record once and the dead letters
 * with each bad one. A seed fixes the events, though not how the pipeline's threads meet them.
 */
public abstract class RandomHistoriesContract extends SinkScenario<StoreFixture> {

  private static final List<TopicPartition> PARTITIONS =
      List.of(T0, T1, new TopicPartition("t", 2));

  /** For each partition, whether the record at each offset is good. */
  private final List<List<Boolean>> model =
      Stream.<List<Boolean>>generate(ArrayList::new).limit(PARTITIONS.size()).toList();

  private final List<TaskDriver> tasks = new ArrayList<>();
  private final List<TaskDriver> zombies = new ArrayList<>();
  private Random random;

  public RandomHistoriesContract(StoreFixture store) {
    super(store);
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(2, Effort.LONG ? 20 : 3);
  }

  @Test
  void endsLikeThePlainModel() {
    assertEndsLikeTheModel(1);
  }

  @EngineOnly
  @ParameterizedTest
  @MethodSource("seeds")
  void doesSoWithOtherSeeds(long seed) {
    assertEndsLikeTheModel(seed);
  }

  private void assertEndsLikeTheModel(long seed) {
    random = new Random(seed);
    store.createTable(
        "t",
        INT32.named("p"),
        INT64.named("o"),
        INT32.named("v", Rule.NOT_NEGATIVE),
        INT32.named("q", Rule.DEFAULT_5));
    sink.tolerateErrors();
    tasks.add(startTask().assign(PARTITIONS.toArray(TopicPartition[]::new)));
    tasks.add(startTask());

    Map<TopicPartition, Long> checked = Map.of();
    int events = store.isEmulated() ? 15 : store.runsFullModels() ? 150 : 60;
    for (int event = 0; event < events; event++) {
      happen(pick(tasks));
      if (!checked.equals(sink.groupOffsets())) {
        checked = Map.copyOf(sink.groupOffsets());
        assertStoredUpTo(checked);
      }
    }
    zombies.forEach(TaskDriver::abandon);
    tasks.forEach(TaskDriver::drain);

    assertThat(stored()).isEqualTo(records(true, Map.of(), Long.MAX_VALUE));
    assertThat(reported()).isEqualTo(records(false, Map.of(), Long.MAX_VALUE));
  }

  private void happen(TaskDriver task) {
    TaskDriver other = tasks.get(1 - tasks.indexOf(task));
    TopicPartition[] owned =
        PARTITIONS.stream().filter(task.assignment()::contains).toArray(TopicPartition[]::new);
    TopicPartition[] some = Arrays.copyOf(owned, random.nextInt(owned.length + 1));
    switch (random.nextInt(24)) {
      case 0 -> {
        task.stop();
        replace(task, owned);
      }
      case 1 -> {
        task.abandon();
        replace(task, owned);
      }
      case 2 -> {
        zombies.add(task);
        replace(task, owned);
      }
      case 3 -> {
        task.revoke(some);
        other.assign(some);
      }
      case 4 -> {
        other.assign(some);
        task.poll(20);
        task.lose(some);
      }
      case 5 -> task.rebalanceEagerly(List.of(owned));
      case 6, 7 -> task.commit();
      case 8, 9 -> zombies.forEach(zombie -> zombie.poll(1 + random.nextInt(40)));
      case 10 -> {
        if (zombies.isEmpty()) {
          task.drain();
        } else {
          zombies.remove(0).abandon();
        }
      }
      case 11, 12, 13, 14, 15 -> produceSome(pick(PARTITIONS));
      default -> task.poll(1 + random.nextInt(60));
    }
  }

  private void replace(TaskDriver task, TopicPartition[] owned) {
    tasks.set(tasks.indexOf(task), startTask().assign(owned));
  }

  private TaskDriver startTask() {
    return sink.set("block.rows", pick(List.of(1, 7, 1000)))
        .set("commit.rows", pick(List.of(5, 50, 1000)))
        .set("commit.interval.ms", pick(List.of(1, 10, 50)))
        .set("pipeline.parsers", 1 + random.nextInt(3))
        .set("sources.concurrency", pick(List.of("allow", "never")))
        .startTask();
  }

  private void produceSome(TopicPartition partition) {
    List<Boolean> records = model.get(partition.partition());
    for (int i = random.nextInt(40); i >= 0; i--) {
      boolean good = random.nextInt(12) > 0;
      String value =
          good
              ? pick(List.of("1", "null", "2,'q':1"))
              : pick(List.of(store.refusedNumber(), "'x'", "{"));
      produce(
          partition,
          "{'p':%d,'o':%d,'v':%s}".formatted(partition.partition(), records.size(), value));
      records.add(good);
    }
  }

  /** A group offset vouches for all that lies below it. */
  private void assertStoredUpTo(Map<TopicPartition, Long> offsets) {
    assertThat(new HashSet<>(stored()).containsAll(records(true, offsets, 0)))
        .as("stored up to %s", offsets)
        .isTrue();
    assertThat(reported().containsAll(records(false, offsets, 0)))
        .as("reported up to %s", offsets)
        .isTrue();
  }

  private List<String> records(boolean good, Map<TopicPartition, Long> ends, long defaultEnd) {
    List<String> found = new ArrayList<>();
    for (TopicPartition partition : PARTITIONS) {
      List<Boolean> records = model.get(partition.partition());
      IntStream.range(0, records.size())
          .limit(ends.getOrDefault(partition, defaultEnd))
          .filter(offset -> records.get(offset) == good)
          .forEach(offset -> found.add(partition.partition() + "@" + offset));
    }
    return found.stream().sorted().toList();
  }

  private List<String> stored() {
    return store.rows("t", "p", "o").stream().map(row -> String.join("@", row)).sorted().toList();
  }

  private List<String> reported() {
    return sink.deadLetters().all().stream()
        .map(letter -> letter.record().kafkaPartition() + "@" + letter.offset())
        .distinct()
        .sorted()
        .toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
