package io.penstock.engine.change;

import org.jspecify.annotations.Nullable;

/**
 * A view of a span's changes to one key. An insert has no key, and so has a history of its own.
 *
 * @param number the number of the key's first change
 */
record KeyHistory(SpanChanges span, int number) {
  /** The last change that folding has left, from which the earlier ones hang. */
  @Nullable BufferedChange last() {
    return span.getOrNull(span.last[number]);
  }

  void endWith(@Nullable BufferedChange last) {
    span.last[number] = last == null ? SpanChanges.NONE : last.number();
  }

  /** The latest change that has been put in a probe. */
  BufferedChange probed() {
    return span.get(span.probed[number]);
  }

  void noteProbed(BufferedChange change) {
    span.probed[number] = change.number();
  }

  OrderMark mark() {
    return span.markOf(number);
  }

  void order() {
    mark().order();
  }

  boolean isOrdered() {
    return span.isOrdered(number);
  }
}
