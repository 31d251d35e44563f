package io.penstock.engine.change;

/** Numbers the changes that one parser makes, so that their order can be restored. */
public final class RowCounter {
  private long next;

  long next() {
    return next++;
  }
}
