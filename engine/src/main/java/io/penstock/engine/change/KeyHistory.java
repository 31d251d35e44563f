package io.penstock.engine.change;

import org.jspecify.annotations.Nullable;

/** A span's changes to one key. An insert has no key, and so has a history of its own. */
final class KeyHistory extends OrderMark {
  final TableChanges table;
  final BufferedChange first;
  private final long prefix;

  /** The last change that folding has left, from which the earlier ones hang. */
  @Nullable BufferedChange last;

  /** The latest change that has been put in a probe. */
  BufferedChange probed;

  KeyHistory(TableChanges table, BufferedChange first) {
    this.table = table;
    this.first = first;
    this.probed = first;
    this.prefix = first.keyPrefix();
  }

  /** The order of the keys' bytes, which for most types is that of an index. */
  int compareKeys(KeyHistory other) {
    return prefix == other.prefix
        ? first.compareTo(other.first)
        : Long.compareUnsigned(prefix, other.prefix);
  }
}
