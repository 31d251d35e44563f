package io.penstock.spi.metrics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * The time that some threads were ready to run and had no core, summed over the threads. Only Linux
 * tells; elsewhere it stays zero.
 */
public final class CpuWait {
  private static final Path OWN_STATISTICS = Path.of("/proc/thread-self/schedstat");

  private final Set<Watch> watches = new HashSet<>();
  private long nanos;

  /** One thread, which counts until this is closed. */
  public final class Watch implements AutoCloseable {
    private Path statistics = OWN_STATISTICS;
    private long seen;

    private Watch() {}

    @Override
    public void close() {
      synchronized (CpuWait.this) {
        if (watches.remove(this)) {
          catchUp();
        }
      }
    }

    private void catchUp() {
      try {
        long waited = read();
        nanos += Math.max(0, waited - seen);
        seen = waited;
      } catch (IOException threadHasEnded) {
        // What it waited since the last look is lost.
      }
    }

    private long read() throws IOException {
      return Long.parseLong(Files.readString(statistics).split(" ", -1)[1]);
    }
  }

  /** Starts to count the calling thread. */
  public synchronized Watch watchThisThread() {
    Watch watch = new Watch();
    try {
      // The link would lead each reader to its own thread.
      watch.statistics = OWN_STATISTICS.toRealPath();
      watch.seen = watch.read();
      watches.add(watch);
    } catch (IOException notLinux) {
      // Nothing is counted.
    }
    return watch;
  }

  /** The same work, whose thread counts while it runs. */
  public Runnable watching(Runnable work) {
    return () -> {
      Watch watch = watchThisThread();
      try {
        work.run();
      } finally {
        watch.close();
      }
    };
  }

  public synchronized Duration total() {
    watches.forEach(Watch::catchUp);
    return Duration.ofNanos(nanos);
  }
}
