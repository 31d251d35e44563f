package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** S3Mock on the loopback address. It checks credentials only for a guarded lake. */
public final class S3Server {
  static final String VENDED_KEY = "vended";
  private static final String KEY = "test";
  private static @Nullable S3Server shared;

  private final int port = Loopback.freePort();
  private final AtomicInteger buckets = new AtomicInteger();
  private final S3Client client;

  private S3Server() {
    TempFolder folder = TempFolder.create("s3mock");
    ServerJvm.start(
            "s3mock",
            "LoopbackS3Mock.java",
            folder,
            "--server.address=" + Loopback.HOST,
            "--server.port=" + port,
            "--server.ssl.enabled=false",
            "--com.adobe.testing.s3mock.httpPort=0",
            "--com.adobe.testing.s3mock.store.root=" + folder.resolve("data"),
            "--logging.level.root=WARN")
        .awaitReady(() -> Loopback.listens(port));
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.US_EAST_1)
            .forcePathStyle(true)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, KEY)))
            .build();
  }

  public static synchronized S3Server shared() {
    if (shared == null) {
      shared = new S3Server();
    }
    return shared;
  }

  public int port() {
    return port;
  }

  public S3Client client() {
    return client;
  }

  /** The folder {@code lake} of a new bucket. */
  public Lake newLake() {
    return newLakeIn("bucket" + buckets.incrementAndGet());
  }

  /**
   * A lake that refuses its own settings' credentials, and takes only those that a catalog vends.
   */
  public Lake newGuardedLake() {
    return newLakeIn("guarded" + buckets.incrementAndGet());
  }

  private Lake newLakeIn(String bucket) {
    client.createBucket(request -> request.bucket(bucket));
    return new Lake(
        "s3://" + bucket + "/lake",
        Map.of(
            "s3.endpoint",
            endpoint(),
            "s3.region",
            "us-east-1",
            "s3.access.key.id",
            KEY,
            "s3.secret.access.key",
            KEY));
  }

  private String endpoint() {
    return "http://" + Loopback.HOST + ":" + port;
  }
}
