package io.penstock.spi.format.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The texts that stand for null in a format that has no types. */
public final class NullMarkers {
  /** An empty field, and nothing else. */
  public static final NullMarkers EMPTY = parse("");

  private final List<String> texts;
  private final byte[][] markers;

  private NullMarkers(List<String> texts) {
    this.texts = texts;
    markers = texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
  }

  /**
   * Reads a list with commas between the markers, any of which may be empty. A comma after a
   * backslash is part of its marker.
   */
  public static NullMarkers parse(String list) {
    return new NullMarkers(
        Stream.of(list.split("(?<!\\\\),", -1))
            .map(marker -> marker.strip().replace("\\,", ","))
            .toList());
  }

  /** The list from which {@link #parse} reads these markers. */
  public static String listOf(List<String> markers) {
    // The space keeps a marker's last backslash from escaping the comma after it.
    return String.join(" ,", markers.stream().map(marker -> marker.replace(",", "\\,")).toList());
  }

  public List<String> texts() {
    return texts;
  }

  /** The one that a writer uses. */
  public byte[] first() {
    return markers[0];
  }

  public boolean matches(byte[] text, int from, int to) {
    for (byte[] marker : markers) {
      if (marker.length == to - from && Arrays.equals(text, from, to, marker, 0, marker.length)) {
        return true;
      }
    }
    return false;
  }

  /** The length of the longest, by which a reader spares most fields the comparison. */
  public int longest() {
    return Stream.of(markers).mapToInt(marker -> marker.length).max().orElseThrow();
  }
}
