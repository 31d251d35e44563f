package io.penstock.loader.run;

import io.penstock.spi.metrics.LoadStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one run ended.
 *
 * @param failure null unless it failed
 * @param standing how far the inputs are committed, if it did not come to its end
 * @param loadedBefore the inputs that were found finished and not read
 */
public record Outcome(
    Status status,
    LoadStats stats,
    long readBytes,
    long plainBytes,
    int inputs,
    int loadedBefore,
    @Nullable RuntimeException failure,
    List<String> standing) {
  /** Whether all inputs were read. */
  public enum Status {
    DONE,
    FAILED,
    STOPPED
  }
}
