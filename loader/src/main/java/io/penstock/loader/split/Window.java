package io.penstock.loader.split;

import java.util.zip.CRC32C;

/**
 * The part of a text that a splitter still needs, in one array. Places are offsets in the whole
 * text.
 */
final class Window {
  private final int maxBytes;
  private final RecordSplitter.Sink sink;
  private final CRC32C checksum = new CRC32C();

  /** Records point into it, so it is only ever appended to. */
  byte[] text = {};

  int size;

  /** The offset of the array's first byte. */
  long base;

  Window(int maxBytes, RecordSplitter.Sink sink) {
    this.maxBytes = maxBytes;
    this.sink = sink;
  }

  long end() {
    return base + size;
  }

  /** Appends a chunk and returns its index. What lies before {@code needed} may be dropped. */
  int append(Chunk chunk, long needed) {
    if (text.length - size < chunk.length()) {
      int kept = needed < base ? 0 : (int) (end() - needed);
      // Room that doubles keeps the copying of a long record linear.
      byte[] next = new byte[kept + Math.max(chunk.length(), Math.min(kept, maxBytes - kept))];
      System.arraycopy(text, size - kept, next, 0, kept);
      base = end() - kept;
      size = kept;
      text = next;
    }
    System.arraycopy(chunk.text, chunk.from, text, size, chunk.length());
    size += chunk.length();
    return size - chunk.length();
  }

  boolean isTooLong(long from, long to) {
    return to - from > maxBytes || from < base;
  }

  void emit(long from, long to, long line) {
    if (isTooLong(from, to)) {
      sink.oversized(to - from, line);
      return;
    }
    int start = (int) (from - base);
    checksum.reset();
    checksum.update(text, start, (int) (to - from));
    sink.record(text, start, (int) (to - base), (int) checksum.getValue(), line);
  }
}
