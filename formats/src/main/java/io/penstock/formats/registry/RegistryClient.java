package io.penstock.formats.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.penstock.formats.registry.RegistrySettings.Server;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Handshakes;
import io.penstock.spi.failure.OutageException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Asks the registry's servers in turn, and tells outages from refusals. It follows no redirect and
 * quotes no answer, since either could pass credentials on.
 */
final class RegistryClient {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** The registry's codes for an unknown subject, version and schema. */
  private static final Set<Integer> NOT_FOUND_CODES = Set.of(40401, 40402, 40403);

  private final List<Server> servers;
  private final HttpClient.Builder builder;
  private final long timeoutMillis;
  private @Nullable HttpClient http;
  private volatile int lastToAnswer;

  RegistryClient(RegistrySettings settings) {
    servers = settings.servers();
    builder = settings.http();
    timeoutMillis = settings.requestTimeoutMillis();
  }

  /** The answer, which has a {@code schema}, or null if the registry knows of none. */
  @Nullable JsonNode schemaAt(String path) {
    return ask(server -> interpret(server, path, send(server, path, HttpRequest.newBuilder())));
  }

  /** Registers an Avro schema at a subject's path, if it is not there yet, and returns its id. */
  int register(String path, String schema) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder()
            .header("Content-Type", "application/vnd.schemaregistry.v1+json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    MAPPER.createObjectNode().put("schema", schema).toString()));
    return ask(server -> registeredId(server, path, send(server, path, request.copy())));
  }

  private <T extends @Nullable Object> T ask(Function<Server, T> question) {
    List<String> failures = new ArrayList<>();
    int first = lastToAnswer;
    for (int i = 0; i < servers.size(); i++) {
      int index = (first + i) % servers.size();
      Server server = servers.get(index);
      try {
        T answer = question.apply(server);
        lastToAnswer = index;
        return answer;
      } catch (OutageException e) {
        failures.add(server.url() + " " + e.getMessage());
      }
    }
    throw new OutageException("The schema registry is unavailable: " + String.join("; ", failures));
  }

  private HttpResponse<byte[]> send(Server server, String path, HttpRequest.Builder request) {
    request
        .uri(URI.create(server.url() + path))
        .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    if (server.authorization() != null) {
      request.header("Authorization", server.authorization().value());
    }
    // A request's own time-out would not cover the body.
    Future<HttpResponse<byte[]>> response =
        http().sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    try {
      return response.get(timeoutMillis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new OutageException("did not answer within " + timeoutMillis + " ms");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new OutageException("was not waited for, as the task is stopping");
    } catch (ExecutionException e) {
      throw connectionFailure(server, e);
    } finally {
      response.cancel(true);
    }
  }

  private static RuntimeException connectionFailure(Server server, ExecutionException failure) {
    Throwable refusal = Handshakes.refusalIn(failure);
    if (refusal != null) {
      return new FatalException(
          "TLS with the schema registry at "
              + server.url()
              + " failed: "
              + refusal.getMessage()
              + ". Check the schema.registry.ssl.* settings.",
          refusal);
    }
    boolean isTls = server.url().startsWith("https:");
    return new OutageException(
        "gave no answer ("
            + failure.getCause()
            + (isTls ? "; a server that wants a client certificate may hang up too)" : ")"));
  }

  private static void requireServed(Server server, String request, int status) {
    if (status >= 500 || status == 408 || status == 429) {
      throw new OutageException("answered HTTP " + status);
    }
    if (status == 401 || status == 403) {
      throw new FatalException(
          String.format(
              "The schema registry at %s refused to %s (HTTP %s). Check %s or %s, and that"
                  + " user's rights.",
              server.url(), request, status, RegistrySettings.USER_INFO, RegistrySettings.TOKEN));
    }
  }

  private static int registeredId(Server server, String path, HttpResponse<byte[]> response) {
    int status = response.statusCode();
    requireServed(server, "add to " + path, status);
    JsonNode id = parse(response.body()).path("id");
    if (status == 200 && id.isInt()) {
      return id.intValue();
    }
    if (status == 409 || status == 422) {
      throw new FatalException(
          String.format(
              "The schema registry at %s refused the schema for %s (HTTP %s), as %s. Change the"
                  + " subject's settings, or export to another topic.",
              server.url(),
              path,
              status,
              status == 409
                  ? "it is not compatible with earlier ones"
                  : "it is not valid there or the subject is read-only"));
    }
    throw noRegistry(server, path, status);
  }

  private static @Nullable JsonNode interpret(
      Server server, String path, HttpResponse<byte[]> response) {
    int status = response.statusCode();
    requireServed(server, "show " + path, status);
    JsonNode body = parse(response.body());
    if (status == 200 && body.path("schema").isTextual()) {
      return body;
    }
    if (status == 404 && NOT_FOUND_CODES.contains(body.path("error_code").asInt())) {
      return null;
    }
    throw noRegistry(server, path, status);
  }

  private static FatalException noRegistry(Server server, String path, int status) {
    return FatalException.ofSetting(
        RegistrySettings.URL,
        String.format(
            "%s%s did not answer as a schema registry does (HTTP %s). Check %s.",
            server.url(), path, status, RegistrySettings.URL));
  }

  private static JsonNode parse(byte[] body) {
    try {
      return MAPPER.readTree(body);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  /** A client starts a thread, which validation alone should not. */
  private synchronized HttpClient http() {
    if (http == null) {
      http = builder.build();
    }
    return http;
  }
}
