package io.penstock.exporter;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JSON in which plans and positions are stored. */
public final class StoredJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .enable(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  private StoredJson() {}

  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws an {@link IllegalArgumentException} if the text is no such thing. */
  public static <T> T read(String json, Class<T> type) {
    try {
      T value = MAPPER.readValue(json, type);
      if (value == null) {
        throw new IllegalArgumentException("it is null");
      }
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  /** Throws an {@link IllegalArgumentException} if the map has no such value. */
  public static <T> T field(Map<?, ?> map, String key, Class<T> type) {
    if (!type.isInstance(map.get(key))) {
      throw new IllegalArgumentException(key + " must be a " + type.getSimpleName());
    }
    return type.cast(Objects.requireNonNull(map.get(key)));
  }

  /** Throws an {@link IllegalArgumentException} for any version but ours. */
  public static void requireVersion(@Nullable Object version) {
    if (!(version instanceof Number number && number.doubleValue() == RangePosition.VERSION)) {
      throw new IllegalArgumentException(
          "it has version %s, and this Penstock reads version %s"
              .formatted(version, RangePosition.VERSION));
    }
  }
}
