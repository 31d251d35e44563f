package io.penstock.engine.change;

/** Tells the changes that one parser makes their order, and their message's place in its block. */
public final class RowCounter {
  private int next;
  private int message;

  public void startMessage(int positionInBlock) {
    message = positionInBlock;
    if (positionInBlock == 0) {
      next = 0;
    }
  }

  int message() {
    return message;
  }

  int next() {
    return next++;
  }
}
