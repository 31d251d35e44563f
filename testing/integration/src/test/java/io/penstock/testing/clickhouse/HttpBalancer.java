package io.penstock.testing.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.penstock.cli.demo.cluster.Loopback;
import io.penstock.testing.servers.ClickHouseDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the one test server look like several behind a balancer. Each node has its own sessions,
 * and can be given its own answers by rewriting what it is asked.
 */
final class HttpBalancer implements AutoCloseable {
  /** A statement, without any rows that follow it, and the node that it went to. */
  record Request(int node, String sql) {}

  private static final Pattern QUERY = Pattern.compile("\\bquery=([^&]*)");
  private static final String ERROR_CODE = "X-ClickHouse-Exception-Code";

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ClickHouseDatabase database;
  private final HttpServer server;
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile ToIntFunction<String> routing = sql -> 0;
  private volatile BiFunction<Integer, String, String> rewriting = (node, sql) -> sql;

  HttpBalancer(ClickHouseDatabase database) {
    this.database = database;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::forward);
    server.start();
  }

  Map<String, String> settingsFor(String user) {
    return database.as(user).at(Loopback.HOST, server.getAddress().getPort()).settings();
  }

  void route(ToIntFunction<String> nodeOfStatement) {
    routing = nodeOfStatement;
  }

  void routeInTurn(int nodes) {
    AtomicInteger turn = new AtomicInteger();
    route(sql -> turn.getAndIncrement() % nodes);
  }

  /** Applies to statements other than inserts. */
  void rewrite(BiFunction<Integer, String, String> ofNodeAndStatement) {
    rewriting = ofNodeAndStatement;
  }

  /** The requests that the server carried out, in order. */
  List<Request> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      String parameters = Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
      byte[] body = exchange.getRequestBody().readAllBytes();
      Matcher insert = QUERY.matcher(parameters);
      boolean isInsert = insert.find();
      String sql = isInsert ? URLDecoder.decode(insert.group(1), UTF_8) : new String(body, UTF_8);
      int node = routing.applyAsInt(sql);
      URI target =
          URI.create(
              "http://%s:%d/?%s"
                  .formatted(
                      database.host(),
                      database.port(),
                      parameters.replace("session_id=", "session_id=" + node)));
      HttpResponse<byte[]> answer =
          client
              .sendAsync(
                  HttpRequest.newBuilder(target)
                      .header(
                          "Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
                      .POST(
                          HttpRequest.BodyPublishers.ofByteArray(
                              isInsert ? body : rewriting.apply(node, sql).getBytes(UTF_8)))
                      .build(),
                  HttpResponse.BodyHandlers.ofByteArray())
              .join();
      answer
          .headers()
          .firstValue(ERROR_CODE)
          .ifPresentOrElse(
              code -> exchange.getResponseHeaders().set(ERROR_CODE, code),
              () -> requests.add(new Request(node, sql)));
      exchange.sendResponseHeaders(answer.statusCode(), 0);
      exchange.getResponseBody().write(answer.body());
    }
  }
}
