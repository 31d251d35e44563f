package io.penstock.loader.tune;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Looks for the fastest {@link Choice}, one setting at a time. */
public final class Search {
  /** A smaller gain may be noise, and is not worth more threads or memory. */
  private static final double WORTHWHILE = 1.05;

  /** What a trial has measured. */
  public record Trial(Choice choice, double rowsPerSecond, long peakHeldBytes, String limitedBy) {}

  /** Loads the sample once. */
  public interface Trials {
    Trial run(Choice choice) throws InterruptedException;
  }

  private final Trials trials;
  private final int rounds;
  private final Consumer<Trial> shown;
  private final Map<Choice, Trial> tried = new HashMap<>();

  /** Each choice counts with the best of its rounds. */
  public Search(Trials trials, int rounds, Consumer<Trial> shown) {
    this.trials = trials;
    this.rounds = rounds;
    this.shown = shown;
  }

  public Trial best(int cores, List<String> compressions) throws InterruptedException {
    List<Integer> threads =
        IntStream.iterate(1, count -> count <= Math.min(16, Math.max(2, cores)), count -> 2 * count)
            .boxed()
            .toList();
    Choice start = new Choice(1, 1, 2000, compressions.get(0), 1);
    // The first loads pay for compiling the code.
    for (int round = 0; round <= rounds; round++) {
      trials.run(start);
    }
    Trial best = measure(start);
    best = vary(best, threads, Choice::withParsers);
    best = vary(best, threads, Choice::withReaders);
    best = vary(best, List.of(500, 8000), Choice::withBlockRows);
    best = vary(best, compressions, Choice::withCompression);
    return vary(best, threads, Choice::withTasks);
  }

  private <T> Trial vary(Trial from, List<T> values, BiFunction<Choice, T, Choice> with)
      throws InterruptedException {
    Trial best = from;
    for (T value : values) {
      Trial trial = measure(with.apply(from.choice(), value));
      best = trial.rowsPerSecond() > WORTHWHILE * best.rowsPerSecond() ? trial : best;
    }
    return best;
  }

  private Trial measure(Choice choice) throws InterruptedException {
    Trial best = tried.get(choice);
    if (best == null) {
      best = trials.run(choice);
      for (int round = 1; round < rounds; round++) {
        Trial next = trials.run(choice);
        best = next.rowsPerSecond() > best.rowsPerSecond() ? next : best;
      }
      tried.put(choice, best);
      shown.accept(best);
    }
    return best;
  }
}
