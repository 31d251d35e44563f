package io.penstock.loader.run;

import io.penstock.engine.job.Message;
import io.penstock.engine.pipeline.Pipeline;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.offset.Claim;
import io.penstock.spi.offset.SourceId;
import io.penstock.spi.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The pipelines of one attempt, each with a connection. The records are cut into legs, which the
 * pipelines take in rotation and commit in order, through a {@link Relay}. The first leg runs
 * alone, so a small load has one connection. A lone pipeline has one endless leg. One thread uses
 * this.
 */
final class Writers implements AutoCloseable {
  private final WriterLimits limits;
  private final Supplier<Store> connect;
  private final Function<Supplier<Store>, Pipeline> start;
  private final @Nullable Relay relay;
  private final List<Pipeline> pipelines = new ArrayList<>();

  /** The first leg that is not committed, and the one that takes records. */
  private long oldestLeg;

  private long openLeg;
  private long openLegBytes;

  Writers(WriterLimits limits, Supplier<Store> connect, Function<Supplier<Store>, Pipeline> start) {
    this.limits = limits;
    this.connect = connect;
    this.start = start;
    Relay shared = limits.connections() == 1 ? null : new Relay(limits.patience());
    relay = shared;
    pipelines.add(start.apply(shared == null ? connect : () -> shared.join(0, connect.get())));
  }

  boolean areSeveral() {
    return pipelines.size() > 1;
  }

  boolean awaitClaims(Duration limit) throws InterruptedException {
    return pipelines.get(0).awaitClaims(limit);
  }

  /** Each source's committed state; none until the sources are claimed. */
  Map<SourceId, Claim> committed() {
    return relay != null
        ? relay.committed()
        : Objects.requireNonNullElse(pipelines.get(0).committed(), Map.of());
  }

  /** Waits until more records may be submitted, and returns whether they may. */
  boolean awaitRoom(Duration limit) throws InterruptedException {
    if (relay == null) {
      return pipelines.get(0).awaitRoom(limit);
    }
    if (openLegBytes >= limits.legBytes()) {
      endLeg();
    }
    if (oldestLeg < openLeg) {
      retireOldest(hasFreePipeline() ? Duration.ZERO : limit);
    } else {
      // The size of a leg bounds the memory. This only reports rejections and throws failures.
      var unused = pipelineOf(openLeg).awaitRoom(Duration.ZERO);
    }
    return hasFreePipeline();
  }

  void submit(List<Message> records) {
    pipelineOf(openLeg).submit(records);
    for (int i = 0; relay != null && i < records.size(); i++) {
      openLegBytes += records.get(i).heldBytes();
    }
  }

  /** Notes that the source has no more records. */
  void finish(SourceId source) {
    pipelineOf(openLeg).reached(source, Long.MAX_VALUE);
  }

  /** Asks for all that was submitted to be committed now, and returns whether it was in time. */
  boolean flush(Duration limit) throws InterruptedException {
    if (oldestLeg < openLeg) {
      retireOldest(limit);
      return false;
    }
    return pipelineOf(openLeg).flush(limit);
  }

  @Override
  public void close() {
    pipelines.forEach(Pipeline::close);
  }

  private void endLeg() throws InterruptedException {
    try {
      var unused = pipelineOf(openLeg).flush(Duration.ZERO);
    } catch (RuntimeException early) {
      // It is thrown again in its turn, when the legs before it are committed.
    }
    openLeg++;
    openLegBytes = 0;
  }

  private void retireOldest(Duration limit) throws InterruptedException {
    if (!pipelineOf(oldestLeg).flush(limit)) {
      return;
    }
    Relay shared = Objects.requireNonNull(relay);
    oldestLeg++;
    while (pipelines.size() < limits.connections()) {
      int number = pipelines.size();
      pipelines.add(start.apply(() -> shared.join(number, connectAgain())));
    }
    shared.giveTurnTo(numberOf(oldestLeg));
  }

  /** The server may allow this user no more connections, which must not end the load. */
  private Store connectAgain() {
    try {
      return connect.get();
    } catch (FatalException e) {
      throw new OutageException(Reason.from(e), e);
    }
  }

  private boolean hasFreePipeline() {
    return openLeg - oldestLeg < pipelines.size();
  }

  private Pipeline pipelineOf(long leg) {
    return pipelines.get(numberOf(leg));
  }

  private int numberOf(long leg) {
    return (int) (leg % pipelines.size());
  }
}
