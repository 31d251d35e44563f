package io.penstock.testing.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.penstock.cli.demo.cluster.Loopback;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** The few calls of AWS Glue's protocol that Iceberg's catalog makes, on the loopback address. */
public final class GlueStandIn implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, ObjectNode> entities = new HashMap<>();
  private final HttpServer server = HttpServer.create(Loopback.address(0), 0);

  GlueStandIn() throws IOException {
    server.createContext("/", this::answer);
    server.start();
  }

  /** Iceberg calls this for credentials, so that the SDK looks for none. */
  public static final class Credentials implements AwsCredentialsProvider {
    public static AwsCredentialsProvider create() {
      return new Credentials();
    }

    @Override
    public AwsCredentials resolveCredentials() {
      return AwsBasicCredentials.create("test", "test");
    }
  }

  Map<String, String> settings() {
    return Map.of(
        "iceberg.catalog.type",
        "glue",
        "iceberg.catalog.glue.endpoint",
        "http://" + Loopback.HOST + ":" + server.getAddress().getPort(),
        "iceberg.catalog.client.region",
        "us-east-1",
        "iceberg.catalog.client.credentials-provider",
        Credentials.class.getName());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String call = exchange.getRequestHeaders().getFirst("X-Amz-Target").replace("AWSGlue.", "");
      ObjectNode answer = perform(call, JSON.readTree(exchange.getRequestBody()));
      byte[] body = JSON.writeValueAsBytes(answer);
      exchange.sendResponseHeaders(answer.has("__type") ? 400 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private ObjectNode perform(String call, JsonNode request) {
    String kind = call.endsWith("Table") ? "Table" : "Database";
    JsonNode input = request.path(kind + "Input");
    String database = request.path("DatabaseName").asText();
    String name = database + "/" + (input.isObject() ? input : request).path("Name").asText();
    ObjectNode known = entities.get(name);
    boolean creates = call.startsWith("Create");
    if (creates == (known != null)) {
      return failure(creates ? "AlreadyExistsException" : "EntityNotFoundException");
    }
    if (call.startsWith("Get")) {
      return JSON.createObjectNode().set(kind, known);
    }
    int version = creates ? 0 : known.path("VersionId").asInt();
    if (!creates && request.path("VersionId").asInt(version) != version) {
      return failure("ConcurrentModificationException");
    }
    entities.put(
        name,
        ((ObjectNode) input)
            .put("DatabaseName", database)
            .put("VersionId", Integer.toString(version + 1)));
    return JSON.createObjectNode();
  }

  private static ObjectNode failure(String type) {
    return JSON.createObjectNode().put("__type", type).put("Message", type);
  }
}
