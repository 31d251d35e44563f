package io.penstock.engine.convert;

import io.penstock.spi.row.Value;

/** A position in the text of a value, less the spaces around it. It is reused. */
public final class TextScanner {
  /** What {@link #peek} gives at the end. */
  static final int END = -1;

  private byte[] bytes = {};
  private int at;
  private int end;

  public void open(Value text) {
    bytes = text.bytes();
    at = text.offset();
    end = at + text.length();
    skipSpaces();
    while (end > at && isSpace(bytes[end - 1])) {
      end--;
    }
  }

  public int position() {
    return at;
  }

  public int remaining() {
    return end - at;
  }

  public int peek() {
    return at < end ? bytes[at] & 0xFF : END;
  }

  public int next() {
    return at < end ? bytes[at++] & 0xFF : END;
  }

  public boolean take(char wanted) {
    if (at < end && bytes[at] == wanted) {
      at++;
      return true;
    }
    return false;
  }

  /** Passes a word, given in lower case, if it comes next in either case. */
  public boolean takeWord(String word) {
    if (!matches(word, word.length())) {
      return false;
    }
    at += word.length();
    return true;
  }

  /** Whether all that is left is this word, given in lower case, in either case. */
  public boolean restIs(String word) {
    return remaining() == word.length() && matches(word, word.length());
  }

  /** Whether all that is left is the start of this word, in either case. */
  boolean restStarts(String word) {
    return remaining() <= word.length() && matches(word, remaining());
  }

  /** Passes a sign if there is one, and tells whether it was a minus. */
  public boolean takeMinus() {
    return !take('+') && take('-');
  }

  /** Passes a digit and returns it, or else returns -1. */
  public int digit() {
    if (at < end) {
      int digit = bytes[at] - '0';
      if (digit >= 0 && digit <= 9) {
        at++;
        return digit;
      }
    }
    return -1;
  }

  /** Passes two digits and returns their number, or else returns -1. */
  public int twoDigits() {
    int tens = digit();
    int ones = digit();
    return (tens | ones) < 0 ? -1 : 10 * tens + ones;
  }

  void skipSpaces() {
    while (at < end && isSpace(bytes[at])) {
      at++;
    }
  }

  static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private boolean matches(String word, int count) {
    if (remaining() < count) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      int c = bytes[at + i];
      if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
