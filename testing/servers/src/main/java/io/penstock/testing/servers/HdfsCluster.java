package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Hadoop's mini cluster on the loopback address, with one NameNode and one DataNode. */
public final class HdfsCluster {
  private static @Nullable HdfsCluster shared;

  private final int port = Loopback.freePort();
  private final AtomicInteger lakes = new AtomicInteger();

  private HdfsCluster() {
    TempFolder folder = TempFolder.create("hdfs");
    ServerJvm.start("hdfs", "MiniHdfs.java", folder, folder.path().toString(), "" + port)
        .awaitReady(() -> Files.exists(folder.resolve("ready")));
  }

  public static synchronized HdfsCluster shared() {
    if (shared == null) {
      shared = new HdfsCluster();
    }
    return shared;
  }

  /** The NameNode's. */
  public int port() {
    return port;
  }

  /** A folder that does not exist yet. */
  public Lake newLake() {
    return new Lake(
        "hdfs://" + Loopback.HOST + ":" + port + "/lake" + lakes.incrementAndGet(),
        Map.of("hadoop.dfs.replication", "1"));
  }
}
