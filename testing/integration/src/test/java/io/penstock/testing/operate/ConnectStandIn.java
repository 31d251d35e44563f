package io.penstock.testing.operate;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A REST API that has one stopped connector, and accepts every request. */
final class ConnectStandIn implements AutoCloseable {
  private final OperatedSink sink;
  private final HttpServer server;
  private final List<String> changes = new CopyOnWriteArrayList<>();

  ConnectStandIn(OperatedSink sink) throws IOException {
    this.sink = sink;
    byte[] connector =
        new ObjectMapper()
            .writeValueAsBytes(
                Map.of("config", sink.settings, "connector", Map.of("state", "STOPPED")));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (!exchange.getRequestMethod().equals("GET")) {
              changes.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
            }
            exchange.sendResponseHeaders(200, connector.length);
            exchange.getResponseBody().write(connector);
          }
        });
    server.start();
  }

  /** The method and path of each request that would have changed something. */
  List<String> changes() {
    return changes;
  }

  Run run(String... command) {
    return Run.of(arguments(command));
  }

  List<String> arguments(String... command) {
    List<String> arguments = new ArrayList<>(List.of(command));
    arguments.add(
        "--connector=http://127.0.0.1:" + server.getAddress().getPort() + "/connectors/c");
    arguments.add("--bootstrap-server=" + sink.kafka.bootstrapServers());
    return arguments;
  }

  void stop() {
    server.stop(0);
  }

  @Override
  public void close() {
    stop();
  }
}
