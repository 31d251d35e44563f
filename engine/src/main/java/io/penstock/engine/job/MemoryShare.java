package io.penstock.engine.job;

import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One pipeline's bound on memory: a fixed size, or an equal part of what all of them may use. */
public final class MemoryShare implements AutoCloseable {
  private static final long POOL_BYTES = Runtime.getRuntime().maxMemory() / 4;
  private static final AtomicInteger PIPELINES = new AtomicInteger();

  private final @Nullable Long fixedBytes;

  public MemoryShare(@Nullable Long fixedBytes) {
    this.fixedBytes = fixedBytes;
    PIPELINES.incrementAndGet();
  }

  public long bytes() {
    return fixedBytes != null ? fixedBytes : POOL_BYTES / Math.max(1, PIPELINES.get());
  }

  @Override
  public void close() {
    PIPELINES.decrementAndGet();
  }
}
