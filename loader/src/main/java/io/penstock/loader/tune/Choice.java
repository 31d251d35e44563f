package io.penstock.loader.tune;

import io.penstock.spi.compression.CompressionSettings;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One point in the search.
 *
 * @param compression empty where the store has none to choose
 * @param tasks loads that run side by side, each on a connection of its own
 */
public record Choice(int readers, int parsers, int blockRows, String compression, int tasks) {
  /** What block.bytes is to block.rows by default. */
  private static final int BYTES_PER_ROW = 524;

  Choice withReaders(int other) {
    return new Choice(other, parsers, blockRows, compression, tasks);
  }

  Choice withParsers(int other) {
    return new Choice(readers, other, blockRows, compression, tasks);
  }

  Choice withBlockRows(int other) {
    return new Choice(readers, parsers, other, compression, tasks);
  }

  Choice withCompression(String other) {
    return new Choice(readers, parsers, blockRows, other, tasks);
  }

  Choice withTasks(int other) {
    return new Choice(readers, parsers, blockRows, compression, other);
  }

  /**
   * * The settings, which the sink takes too. Compression reads {@code policy} or {@code
   * policy/codec}.
   */
  public Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("pipeline.parsers", Integer.toString(parsers));
    settings.put("block.rows", Integer.toString(blockRows));
    settings.put("block.bytes", Integer.toString(blockRows * BYTES_PER_ROW));
    if (!compression.isEmpty()) {
      String[] parts = compression.split("/", 2);
      settings.put(CompressionSettings.POLICY, parts[0]);
      if (parts.length == 2) {
        settings.put(CompressionSettings.CODEC, parts[1]);
      }
    }
    return settings;
  }
}
