package io.penstock.testing.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** One database of a {@link ClickHouseServer}, and a user to reach it with. */
public record ClickHouseDatabase(String host, int port, String name, String user, String password) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The {@code connection.*} settings of a connector. */
  public Map<String, String> settings() {
    return Map.of(
        "connection.url",
        "jdbc:clickhouse:http://" + host + ":" + port + "/" + name,
        "connection.user",
        user,
        "connection.password",
        password);
  }

  /** One of the users in {@code clickhouse-users.xml}. */
  public ClickHouseDatabase as(String otherUser) {
    return new ClickHouseDatabase(host, port, name, otherUser, password);
  }

  /** The same database at another address, such as that of a proxy. */
  public ClickHouseDatabase at(String otherHost, int otherPort) {
    return new ClickHouseDatabase(otherHost, otherPort, name, user, password);
  }

  /** Returns the result, without its last line break. */
  public String execute(String sql) {
    return new String(post(sql.getBytes(UTF_8)), UTF_8).replaceFirst("\n\\z", "");
  }

  /** Sends a statement with any data that follows it. */
  public byte[] post(byte[] body) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(
                    "http://%s:%d/?wait_end_of_query=1&async_insert=0&database=%s"
                        .formatted(host, port, name)))
            .header("X-ClickHouse-User", user)
            .header("X-ClickHouse-Key", password)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body))
            .build();
    try {
      HttpResponse<byte[]> response = HTTP.send(request, HttpResponse.BodyHandlers.ofByteArray());
      if (response.statusCode() != 200) {
        throw new IllegalStateException(new String(response.body(), UTF_8));
      }
      return response.body();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
