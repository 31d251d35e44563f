package io.penstock.loader.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Gathers what a splitter finds, each as its line, a colon and its text. */
final class Records implements RecordSplitter.Sink {
  private final List<Supplier<String>> found = new ArrayList<>();

  /** Splits the text in chunks of every size, and requires the same records of all. */
  static List<String> of(String text, Function<RecordSplitter.Sink, RecordSplitter> splitters)
      throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    List<String> whole = split(bytes, bytes.length, splitters);
    for (int size = 1; size < bytes.length; size++) {
      assertThat(split(bytes, size, splitters)).as("in chunks of %s", size).isEqualTo(whole);
    }
    return whole;
  }

  /** The text is read at the end, to show that later chunks leave it alone. */
  @Override
  public void record(byte[] text, int from, int to, int checksum, long line) {
    found.add(() -> line + ":" + new String(text, from, to - from, UTF_8));
  }

  @Override
  public void oversized(long bytes, long line) {
    found.add(() -> line + ":" + bytes + " bytes");
  }

  private static List<String> split(
      byte[] text, int size, Function<RecordSplitter.Sink, RecordSplitter> splitters)
      throws IOException {
    Records records = new Records();
    RecordSplitter splitter = splitters.apply(records);
    for (int from = 0; from < text.length; from += size) {
      splitter.add(Chunk.of(text, from, Math.min(text.length, from + size)));
    }
    splitter.finish();
    return records.found.stream().map(Supplier::get).toList();
  }
}
