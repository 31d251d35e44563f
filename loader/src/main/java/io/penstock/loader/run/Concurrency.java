package io.penstock.loader.run;

import io.penstock.engine.job.SourceConcurrency;
import io.penstock.loader.input.FileInput;
import io.penstock.loader.input.Input;
import java.util.List;

/**
 * How the readers are spent: across inputs, or within each.
 *
 * @param inputs how many are read side by side
 * @param limitsPipes whether pipes count towards that
 */
record Concurrency(int inputs, int readersEach, boolean limitsPipes) {
  /** Inputs that must keep their order take turns, unless the user insists. */
  static Concurrency of(
      SourceConcurrency policy,
      List<Input> inputs,
      int readers,
      int maxConnections,
      boolean isOrdered) {
    long slow = inputs.stream().filter(input -> input.pace() != Input.Pace.FAST).count();
    int side = policy.limit(readers, 2 * slow > inputs.size() && !keepsOrder(inputs, isOrdered));
    int most =
        inputs.stream().anyMatch(input -> input.pace() == Input.Pace.REMOTE)
            ? maxConnections
            : Integer.MAX_VALUE;
    side = Math.min(Math.min(side, most), inputs.size());
    return new Concurrency(side, Math.max(1, Math.min(readers, most) / side), policy.isFixed());
  }

  /** With {@code isOrdered}, a later file's rows replace an earlier one's. */
  static boolean keepsOrder(List<Input> inputs, boolean isOrdered) {
    return isOrdered && inputs.stream().anyMatch(FileInput.class::isInstance);
  }
}
