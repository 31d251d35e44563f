package io.penstock.formats.json;

import io.penstock.spi.bytes.Words;

/** Finds where a JSON list ends by counting its square brackets, without checking the rest. */
final class JsonLists {
  static final int UNCLOSED = -1;

  private JsonLists() {}

  /** The index after the bracket that closes the one at {@code from}, or {@link #UNCLOSED}. */
  static int endOf(byte[] text, int from, int end) {
    int depth = 0;
    int quotes = 0;
    int at = from;
    while (at < end) {
      // Only the number of quotes matters in eight bytes that hold no bracket or backslash.
      for (; at < end - Long.BYTES; at += Long.BYTES) {
        long word = Words.at(text, at);
        if (hasBracketOrBackslash(word)) {
          break;
        }
        quotes += Long.bitCount(Words.eachEqual(word, Words.of('"')));
      }
      for (int stop = Math.min(at + Long.BYTES, end); at < stop; at++) {
        byte next = text[at];
        boolean inString = (quotes & 1) == 1;
        if (next == '"') {
          quotes++;
        } else if (next == '\\') {
          at++;
        } else if (next == '[' && !inString) {
          depth++;
        } else if (next == ']' && !inString && --depth == 0) {
          return at + 1;
        }
      }
    }
    return UNCLOSED;
  }

  private static boolean hasBracketOrBackslash(long word) {
    return (Words.equal(word, Words.of('['))
            | Words.equal(word, Words.of(']'))
            | Words.equal(word, Words.of('\\')))
        != 0;
  }
}
