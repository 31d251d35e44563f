package io.penstock.engine.job;

import io.penstock.spi.config.Settings;
import io.penstock.spi.offset.SourceId;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Chooses which of a set of endless sources to read. Under a limit they take turns. While a place
 * is free, all that have not had their turn are listened to, so idle sources cost no waiting; the
 * first to deliver takes the place, and keeps it until it goes idle or a commit ends.
 */
public final class SourceScheduler {

  /** Longer than a Kafka fetch waits on idle partitions by default. */
  private static final long IDLE_NANOS = Duration.ofMillis(600).toNanos();

  private final int limit;
  private final LongSupplier nanoClock;

  /** The sources whose turn it is, and when each last delivered. */
  private final Map<SourceId, Long> active = new HashMap<>();

  private final Set<SourceId> served = new HashSet<>();
  private long placeFreeSince;

  public SourceScheduler(Settings settings, LongSupplier nanoClock) {
    this.limit = SourceConcurrency.from(settings).limit(Integer.MAX_VALUE, true);
    this.nanoClock = nanoClock;
  }

  public void delivered(SourceId source) {
    if (active.size() < limit || active.containsKey(source)) {
      active.put(source, nanoClock.getAsLong());
    }
  }

  /** Ends the turns of all active sources. */
  public void committed() {
    Set.copyOf(active.keySet()).forEach(this::endTurn);
  }

  /** Those of the sources that should be read now. */
  public Set<SourceId> choose(Set<SourceId> sources) {
    if (sources.size() <= limit) {
      return sources;
    }
    long now = nanoClock.getAsLong();
    active.keySet().retainAll(sources);
    Map.copyOf(active)
        .forEach(
            (source, deliveredAt) -> {
              if (now - deliveredAt > IDLE_NANOS) {
                endTurn(source);
              }
            });
    if (active.size() == limit) {
      return Set.copyOf(active.keySet());
    }
    Set<SourceId> chosen = new HashSet<>(sources);
    chosen.removeAll(served);
    if (chosen.size() < limit || now - placeFreeSince > IDLE_NANOS) {
      served.clear();
      return sources;
    }
    return chosen;
  }

  private void endTurn(SourceId source) {
    active.remove(source);
    served.add(source);
    placeFreeSince = nanoClock.getAsLong();
  }
}
