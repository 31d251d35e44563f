package io.penstock.testing.servers;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.cli.demo.cluster.StackException;
import io.penstock.cli.demo.cluster.TempFolder;
import io.penstock.cli.demo.cluster.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spark with Iceberg, in one JVM that all tests share. Only a build with -Dlong fetches it. */
public final class Spark {
  private static final List<String> OPEN_PACKAGES =
      Stream.of(
              "java.lang",
              "java.lang.invoke",
              "java.nio",
              "java.util",
              "sun.nio.ch",
              "sun.util.calendar")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .toList();
  private static @Nullable Spark shared;

  private final int port = Loopback.freePort();
  private final HttpClient client = HttpClient.newHttpClient();
  private final AtomicInteger catalogs = new AtomicInteger();

  private Spark() {
    TempFolder folder = TempFolder.create("spark");
    ServerJvm.start(
            "spark", "SparkSql.java", folder, OPEN_PACKAGES, folder.path().toString(), "" + port)
        .awaitReady(() -> Loopback.listens(port));
  }

  public static synchronized Spark shared() {
    if (shared == null) {
      shared = new Spark();
    }
    return shared;
  }

  /** Makes a catalog from {@link IcebergRestServer}, on a disk, the current one. */
  public void use(Map<String, String> catalogSettings) {
    String name = "lake" + catalogs.incrementAndGet();
    String key = "spark.sql.catalog." + name;
    set(key, "org.apache.iceberg.spark.SparkCatalog");
    set(key + ".type", "rest");
    set(key + ".uri", requireNonNull(catalogSettings.get(IcebergRestServer.URI)));
    set(key + ".cache-enabled", "false");
    sql("CREATE NAMESPACE IF NOT EXISTS " + name + ".default");
    sql("USE " + name + ".default");
  }

  public void set(String key, String value) {
    sql("SET `" + key + "`=" + value);
  }

  /** Returns the statement's rows. Bytes are in hex, and other values are spelled as in Java. */
  public List<List<String>> sql(String statement) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + port))
            .timeout(Wait.PATIENCE)
            .POST(HttpRequest.BodyPublishers.ofString(statement))
            .build();
    HttpResponse<String> response =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (response.statusCode() != 200) {
      throw new StackException("Spark failed to run " + statement + ": " + response.body());
    }
    try {
      return new ObjectMapper().readValue(response.body(), new TypeReference<>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
