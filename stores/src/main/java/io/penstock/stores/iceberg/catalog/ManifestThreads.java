package io.penstock.stores.iceberg.catalog;

import io.penstock.spi.thread.Threads;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableScan;

/**
 * The threads that read and write manifests. The library's own pool shuts down as soon as the JVM
 * begins to exit, which is before a load that was interrupted makes its last commit.
 */
public final class ManifestThreads {
  private static final int COUNT = Math.max(2, Runtime.getRuntime().availableProcessors());

  private static final ThreadPoolExecutor POOL =
      new ThreadPoolExecutor(
          COUNT,
          COUNT,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          work -> Threads.daemon("manifests", work));

  static {
    POOL.allowCoreThreadTimeOut(true);
  }

  private ManifestThreads() {}

  public static void commit(SnapshotUpdate<?> update) {
    update.scanManifestsWith(POOL);
    update.writeManifestsWith(POOL, COUNT);
    update.commit();
  }

  public static TableScan planning(TableScan scan) {
    return scan.planWith(POOL);
  }
}
