package io.penstock.stores.parquet.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.penstock.spi.failure.FatalException;
import io.penstock.storage.filesystem.Storage;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The JSON documents that the store keeps, each with the version of its format. */
public final class Documents {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern NUMBERED = Pattern.compile("\\d{1,18}\\.json");

  private Documents() {}

  public static ObjectNode create() {
    return JSON.createObjectNode().put("version", VERSION);
  }

  public static byte[] bytesOf(ObjectNode document) {
    return document.toString().getBytes(UTF_8);
  }

  /** Null if there is no such file. The reader may throw an {@link IllegalArgumentException}. */
  public static <T> @Nullable T read(Storage storage, String path, Function<JsonNode, T> reader)
      throws IOException {
    byte[] bytes = storage.readAll(path);
    if (bytes == null) {
      return null;
    }
    try {
      JsonNode document = JSON.readTree(bytes);
      if (document.required("version").asInt() != VERSION) {
        throw new FatalException(
            "%s has format version %s, and this Penstock knows only %s. Upgrade it."
                .formatted(storage.urlOf(path), document.path("version"), VERSION));
      }
      return reader.apply(document);
    } catch (IOException | IllegalArgumentException e) {
      throw new FatalException(storage.urlOf(path) + " is not valid: " + e.getMessage(), e);
    }
  }

  public static String numbered(String folder, long number) {
    return folder + "/" + number + ".json";
  }

  /** That of a file named by {@link #numbered}, or else 0. */
  public static long numberOf(String name) {
    return NUMBERED.matcher(name).matches() ? Long.parseLong(name.replace(".json", "")) : 0;
  }

  public static long highestNumber(List<String> names) {
    return names.stream().mapToLong(Documents::numberOf).max().orElse(0);
  }
}
