package io.penstock.loader.input;

import io.penstock.loader.heading.ColumnNames;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * What all the readings of one load share.
 *
 * @param notes takes what the user should know, from any thread
 * @param readBytes as the sources hold them
 * @param plainBytes the same once they are decompressed
 */
public record LoadContext(
    ColumnNames table, Consumer<String> notes, LongAdder readBytes, LongAdder plainBytes) {
  public LoadContext(ColumnNames table, Consumer<String> notes) {
    this(table, notes, new LongAdder(), new LongAdder());
  }

  /** Counts bytes that were not compressed. */
  void count(long bytes) {
    readBytes.add(bytes);
    plainBytes.add(bytes);
  }
}
