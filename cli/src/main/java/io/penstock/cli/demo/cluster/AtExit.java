package io.penstock.cli.demo.cluster;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Cleans up when the JVM exits, newest first. Separate shutdown hooks run side by side, so they
 * would delete a folder while its server still writes to it.
 */
public final class AtExit {
  private static final Deque<AutoCloseable> RESOURCES = new ConcurrentLinkedDeque<>();
  private static final int STOP_WAIT_SECONDS = 10;
  private static volatile boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(AtExit::closeAll, "penstock-cleanup"));
  }

  private AtExit() {}

  /** The resource must tolerate having been closed before. */
  public static <T extends AutoCloseable> T close(T resource) {
    RESOURCES.push(resource);
    return resource;
  }

  /** A command's work, which gives its exit code. */
  public interface Work {
    int run() throws InterruptedException;
  }

  /** On Ctrl-C or SIGTERM the work is told to stop, and the JVM waits for its last commit. */
  public static int runUntilSignalled(Runnable stop, Work work) throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    AutoCloseable stopper =
        close(
            () -> {
              stop.run();
              var unused = ended.await(STOP_WAIT_SECONDS, TimeUnit.SECONDS);
            });
    try {
      return work.run();
    } finally {
      ended.countDown();
      RESOURCES.remove(stopper);
    }
  }

  /** Whether the clean-up has begun, after which failures of the servers are no news. */
  public static boolean hasBegun() {
    return exiting;
  }

  private static void closeAll() {
    exiting = true;
    for (AutoCloseable next = RESOURCES.poll(); next != null; next = RESOURCES.poll()) {
      try {
        next.close();
      } catch (Exception e) {
        System.err.println("Could not clean up: " + e);
      }
    }
  }
}
