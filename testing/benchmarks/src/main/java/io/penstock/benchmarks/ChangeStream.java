package io.penstock.benchmarks;

import io.penstock.cli.demo.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Of every ten changes in a partition, two add a key, one deletes one and seven update one. Half of
 * the updates go to a thousand hot keys, and the rest to any key that has been added.
 */
public record ChangeStream(int length) {
  private static final int HOT_KEYS_A_PARTITION = 1000 / Stage.PARTITIONS;

  long idAt(long index) {
    long place = index / Stage.PARTITIONS;
    long keys = place / 5 + 1;
    SplittableRandom random = new SplittableRandom(~index);
    boolean hot = !deletesAt(index) && random.nextBoolean();
    long key =
        place % 5 == 0
            ? keys - 1
            : random.nextLong(hot ? Math.min(keys, HOT_KEYS_A_PARTITION) : keys);
    return key * Stage.PARTITIONS + index % Stage.PARTITIONS;
  }

  boolean deletesAt(long index) {
    return index / Stage.PARTITIONS % 10 == 9;
  }

  public Event eventAt(long index) {
    Event e = Event.withId(index);
    return new Event(
        idAt(index),
        e.userId(),
        e.createdAt(),
        e.kind(),
        e.country(),
        e.page(),
        e.campaign(),
        e.amount(),
        e.quantity(),
        e.score(),
        e.mobile(),
        e.sessionId());
  }

  /** The changes whose events are in the table at the end. */
  public long[] survivors() {
    Map<Long, Long> last = new HashMap<>();
    LongStream.range(0, length).forEach(index -> last.put(idAt(index), index));
    return last.values().stream()
        .mapToLong(index -> index)
        .filter(index -> !deletesAt(index))
        .toArray();
  }
}
