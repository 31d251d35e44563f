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
  /**
   * With {@code isOrdered}, a later file's rows replace an earlier one's, so files take turns
   * unless the user insists.
   */
  static Concurrency of(
      SourceConcurrency policy,
      List<Input> inputs,
      int readers,
      int maxConnections,
      boolean isOrdered) {
    long slow = inputs.stream().filter(input -> input.pace() != Input.Pace.FAST).count();
    boolean keepsOrder = isOrdered && inputs.stream().anyMatch(FileInput.class::isInstance);
    int side = policy.limit(readers, 2 * slow > inputs.size() && !keepsOrder);
    int most =
        inputs.stream().anyMatch(input -> input.pace() == Input.Pace.REMOTE)
            ? maxConnections
            : Integer.MAX_VALUE;
    side = Math.min(Math.min(side, most), inputs.size());
    return new Concurrency(side, Math.max(1, Math.min(readers, most) / side), policy.isFixed());
  }
}
