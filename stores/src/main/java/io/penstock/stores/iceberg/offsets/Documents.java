package io.penstock.stores.iceberg.offsets;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.offset.SourceId;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The JSON in which a value for each source is stored, by the source's name and partition. */
final class Documents {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  private Documents() {}

  static ObjectNode of(Map<SourceId, ?> sources) {
    Map<String, Map<Integer, Object>> byName = new TreeMap<>();
    sources.forEach(
        (source, value) ->
            byName
                .computeIfAbsent(source.name(), name -> new TreeMap<>())
                .put(source.partition(), value));
    ObjectNode document = JSON.createObjectNode().put("version", VERSION);
    document.set("sources", JSON.valueToTree(byName));
    return document;
  }

  /** The place names the property, for errors. */
  static JsonNode parse(String text, String place) {
    JsonNode document;
    try {
      document = JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw damaged(place, e);
    }
    if (document.path("version").asInt() > VERSION) {
      throw new FatalException(
          place + " was written by a newer release of Penstock. Upgrade this one.");
    }
    if (!document.path("sources").isObject()) {
      throw damaged(place, null);
    }
    return document;
  }

  static <T> Map<SourceId, T> sourcesOf(JsonNode document, Class<T> type, String place) {
    Map<SourceId, T> sources = new HashMap<>();
    try {
      for (Map.Entry<String, JsonNode> name : document.path("sources").properties()) {
        for (Map.Entry<String, JsonNode> partition : name.getValue().properties()) {
          sources.put(
              new SourceId(name.getKey(), Integer.parseInt(partition.getKey())),
              JSON.treeToValue(partition.getValue(), type));
        }
      }
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw damaged(place, e);
    }
    return sources;
  }

  private static FatalException damaged(String place, @Nullable Exception cause) {
    return new FatalException(
        place
            + " does not hold Penstock's offsets. Restore its earlier value, or choose another offsets.name.",
        cause);
  }
}
