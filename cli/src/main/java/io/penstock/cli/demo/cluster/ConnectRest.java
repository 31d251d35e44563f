package io.penstock.cli.demo.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A client of one worker's REST API. A refusal is thrown with the worker's own message. */
public final class ConnectRest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int NOT_FOUND = 404;
  private static final int REBALANCING = 409;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String url;

  public ConnectRest(String address) {
    this.url = "http://" + address;
  }

  public String url() {
    return url;
  }

  /** The worker's release of Kafka. */
  public String version() {
    return call("GET", "/", null).path("version").asText();
  }

  /** Creates the connector, or replaces its settings. */
  public void deploy(String name, Map<String, String> settings) {
    call("PUT", connector(name) + "/config", settings);
  }

  /** The errors by key; empty when the settings are valid. */
  public Map<String, List<String>> validate(Map<String, String> settings) {
    Map<String, String> named = new HashMap<>(settings);
    named.putIfAbsent("name", "validation");
    String plugin = escape(settings.getOrDefault("connector.class", ""));
    Map<String, List<String>> errors = new TreeMap<>();
    JsonNode answer = call("PUT", "/connector-plugins/" + plugin + "/config/validate", named);
    for (JsonNode config : answer.path("configs")) {
      JsonNode value = config.path("value");
      List<String> messages = value.path("errors").valueStream().map(JsonNode::asText).toList();
      if (!messages.isEmpty()) {
        errors.put(value.path("name").asText(), messages);
      }
    }
    return errors;
  }

  /** The connector plugins, each with {@code class}, {@code type} and {@code version}. */
  public JsonNode plugins() {
    return call("GET", "/connector-plugins", null);
  }

  /** Empty until the worker has recorded a status, which comes a moment after deploying. */
  public JsonNode status(String name) {
    Answer answer = send("GET", connector(name) + "/status", null);
    return answer.status() == NOT_FOUND ? JSON.createObjectNode() : answer.accepted();
  }

  /** The stack trace of the connector or of a task, if one has failed. */
  public Optional<String> failure(String name) {
    return Optional.ofNullable(status(name).findValue("trace")).map(JsonNode::asText);
  }

  /** Throws if the connector or a task has failed. */
  public void checkNotFailed(String name) {
    Optional<String> trace = failure(name);
    if (trace.isPresent()) {
      throw new StackException("Connector " + name + " failed: " + trace.get());
    }
  }

  /** Fails at once if the connector does. */
  public void await(String name, String what, BooleanSupplier condition) {
    Wait.until(
        what,
        () -> {
          checkNotFailed(name);
          return condition.getAsBoolean();
        });
  }

  public void awaitRunning(String name, int tasks) {
    await(
        name,
        name + " runs " + tasks + " tasks",
        () -> {
          List<String> states = status(name).path("tasks").findValuesAsText("state");
          return states.size() == tasks && states.stream().allMatch("RUNNING"::equals);
        });
  }

  /** Returns once the tasks are gone. */
  public void stop(String name) {
    call("PUT", connector(name) + "/stop", null);
    Wait.until(
        name + " has stopped",
        () -> {
          JsonNode status = status(name);
          return status.at("/connector/state").asText().equals("STOPPED")
              && status.path("tasks").isEmpty();
        });
  }

  public void pause(String name) {
    call("PUT", connector(name) + "/pause", null);
  }

  public void resume(String name) {
    call("PUT", connector(name) + "/resume", null);
  }

  public void restartTask(String name, int task) {
    call("POST", connector(name) + "/tasks/" + task + "/restart", null);
  }

  public void delete(String name) {
    call("DELETE", connector(name), null);
  }

  /** The offsets of a sink's consumer group. */
  public Map<TopicPartition, Long> offsets(String name) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    for (JsonNode entry : call("GET", connector(name) + "/offsets", null).path("offsets")) {
      offsets.put(
          new TopicPartition(
              entry.at("/partition/kafka_topic").asText(),
              entry.at("/partition/kafka_partition").asInt()),
          entry.at("/offset/kafka_offset").asLong());
    }
    return offsets;
  }

  /** A source's offsets, in the form that {@link #alterOffsets} takes. */
  public JsonNode sourceOffsets(String name) {
    return call("GET", connector(name) + "/offsets", null);
  }

  /** The connector must be stopped. */
  public void alterOffsets(String name, Object offsets) {
    call("PATCH", connector(name) + "/offsets", offsets);
  }

  /** The sink must be stopped. */
  public void alterOffset(String name, TopicPartition partition, long offset) {
    Map<String, Object> entry =
        Map.of(
            "partition",
            Map.of("kafka_topic", partition.topic(), "kafka_partition", partition.partition()),
            "offset",
            Map.of("kafka_offset", offset));
    alterOffsets(name, Map.of("offsets", List.of(entry)));
  }

  /** The connector must be stopped. */
  public void resetOffsets(String name) {
    call("DELETE", connector(name) + "/offsets", null);
  }

  public boolean isHealthy() {
    try {
      int health = send("GET", "/health", null).status();
      // Connect has had that path only since 3.9.
      return health == 200
          || (health == NOT_FOUND && send("GET", "/connectors", null).status() == 200);
    } catch (StackException notListening) {
      return false;
    }
  }

  private JsonNode call(String method, String path, @Nullable Object body) {
    Instant deadline = Instant.now().plus(Wait.PATIENCE);
    Answer answer = send(method, path, body);
    while (answer.status() == REBALANCING && Instant.now().isBefore(deadline)) {
      Wait.sleep(Duration.ofMillis(200));
      answer = send(method, path, body);
    }
    return answer.accepted();
  }

  private Answer send(String method, String path, @Nullable Object body) {
    try {
      String json = body == null ? "" : JSON.writeValueAsString(body);
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url + path))
              .method(method, BodyPublishers.ofString(json))
              .header("Content-Type", "application/json")
              .timeout(Wait.PATIENCE)
              .build();
      HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
      return new Answer(response.statusCode(), JSON.readTree(response.body()));
    } catch (IOException e) {
      throw new StackException(method + " " + url + path + " failed", e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  private static String connector(String name) {
    return "/connectors/" + escape(name);
  }

  private static String escape(String segment) {
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }

  private record Answer(int status, JsonNode body) {
    JsonNode accepted() {
      if (status >= 300) {
        throw new StackException(
            "Connect answered " + status + ": " + body.path("message").asText());
      }
      return body;
    }
  }
}
