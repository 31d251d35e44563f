package io.penstock.testing.driver;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceConnectorContext;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Connect's source offsets. As there, they are held by reference and read back through JSON. */
final class SourceOffsetStore implements OffsetStorageReader {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<Map<String, ?>, Map<String, ?>> stored = new HashMap<>();

  void put(Map<String, ?> partition, Map<String, ?> offset) {
    stored.compute(partition, (key, old) -> offset);
  }

  Map<Map<String, ?>, Map<String, Object>> all() {
    Map<Map<String, ?>, Map<String, Object>> all = new HashMap<>();
    stored.keySet().forEach(partition -> all.put(partition, offset(partition)));
    return all;
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    try {
      return JSON.readValue(
          JSON.writeValueAsBytes(stored.get(partition)), new TypeReference<>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }

  /** A request for tasks completes the future, and an error fails it. */
  SourceConnectorContext connectorContext(Queue<Runnable> asked) {
    return new Context(Map.of(), asked);
  }

  SourceTaskContext taskContext(Map<String, String> config) {
    return new Context(config, new ArrayDeque<>());
  }

  private final class Context implements SourceConnectorContext, SourceTaskContext {
    private final Map<String, String> config;

    private final Queue<Runnable> asked;

    Context(Map<String, String> config, Queue<Runnable> asked) {
      this.config = config;
      this.asked = asked;
    }

    @Override
    public Map<String, String> configs() {
      return config;
    }

    @Override
    public OffsetStorageReader offsetStorageReader() {
      return SourceOffsetStore.this;
    }

    @Override
    public void requestTaskReconfiguration() {
      asked.add(() -> {});
    }

    @Override
    public void raiseError(Exception e) {
      asked.add(
          () -> {
            throw (ConnectException) e;
          });
    }

    @Override
    public PluginMetrics pluginMetrics() {
      throw new UnsupportedOperationException();
    }
  }
}
