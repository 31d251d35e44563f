package io.penstock.testing.servers;

import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.TempFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Iceberg's own REST server on the loopback address, with a separate catalog for each test. */
public final class IcebergRestServer {
  public static final String URI = "iceberg.catalog.uri";
  public static final String CREDENTIAL = "iceberg.catalog.credential";
  private static final String SECRET = "the-secret-of-the-client";
  private static @Nullable IcebergRestServer shared;

  private final int port = Loopback.freePort();
  private final TempFolder folder = TempFolder.create("iceberg-rest");
  private final AtomicInteger catalogs = new AtomicInteger();
  private final ServerInstance instance =
      ServerInstance.of(
          ServerJvm.start(
              "iceberg-rest",
              "LoopbackRestCatalog.java",
              folder,
              folder.path().toString(),
              Integer.toString(port)));

  private IcebergRestServer() {
    instance.awaitReady(this::listens);
  }

  public static synchronized IcebergRestServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts a server that a test may crash. */
  public static IcebergRestServer start() {
    return new IcebergRestServer();
  }

  public int port() {
    return port;
  }

  /** Returns a connector's settings for an empty catalog whose warehouse is the lake. */
  public Map<String, String> newCatalog(Lake lake) {
    return register(lake, lake.icebergProperties());
  }

  /**
   * The same for a catalog that demands OAuth, and vends the only credentials that a lake from
   * {@link S3Server#newGuardedLake} accepts.
   */
  public Map<String, String> newGuardedCatalog(Lake lake) {
    Map<String, String> properties = new HashMap<>(lake.icebergProperties());
    for (String key : new String[] {"s3.access-key-id", "s3.secret-access-key"}) {
      properties.put(key, S3Server.VENDED_KEY);
      properties.put("vended." + key, S3Server.VENDED_KEY);
    }
    properties.put("client-secret", SECRET);
    Map<String, String> settings = register(lake, properties);
    settings.put(CREDENTIAL, "penstock:" + SECRET);
    settings.put("iceberg.catalog.oauth2-server-uri", settings.get(URI) + "/v1/oauth/tokens");
    return settings;
  }

  /** Kills the server, and returns when it is back with its catalogs. */
  public void restart() {
    instance.restart(this::listens);
  }

  public void stop() {
    instance.crash();
    folder.close();
  }

  private Map<String, String> register(Lake lake, Map<String, String> properties) {
    String name = "catalog" + catalogs.incrementAndGet();
    Properties file = new Properties();
    file.putAll(properties);
    file.put("warehouse", lake.url());
    try (OutputStream out = Files.newOutputStream(folder.resolve(name + ".properties"))) {
      file.store(out, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new HashMap<>(
        Map.of(
            "iceberg.catalog.type",
            "rest",
            URI,
            "http://" + Loopback.HOST + ":" + port + "/" + name));
  }

  private boolean listens() {
    return Loopback.listens(port);
  }
}
