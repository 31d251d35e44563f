package io.penstock.spi.json;

import io.penstock.spi.bytes.Words;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import java.util.function.BiFunction;

/** Checks text in UTF-8, eight bytes at a time where it is ASCII. */
public final class Utf8 {
  private Utf8() {}

  /** Rejects a slice that is not valid UTF-8, and tells whether it holds a NUL. */
  public static boolean checkAndFindNul(
      Value slice, BiFunction<Value, Reason, BadRowException> rejection) {
    byte[] bytes = slice.bytes();
    int at = slice.offset();
    int end = at + slice.length();
    boolean nul = false;
    while (at < end) {
      if (bytes[at] > 0) {
        at = endOfPlain(bytes, at, slice.offset(), end);
      } else if (bytes[at] == 0) {
        nul = true;
        at++;
      } else {
        int count = sequenceLength(bytes, at, end);
        if (count == 0) {
          throw rejection.apply(
              slice,
              Reason.plain(
                  "is not valid UTF-8 at byte "
                      + (at - slice.offset())
                      + "; send UTF-8, or use a binary column"));
        }
        at += count;
      }
    }
    return nul;
  }

  public static int countCharacters(Value slice) {
    int count = 0;
    for (int i = 0; i < slice.length(); i++) {
      count += isContinuation(slice.bytes()[slice.offset() + i]) ? 0 : 1;
    }
    return count;
  }

  /** The index of the next NUL or byte beyond ASCII in a slice, or else its end. */
  private static int endOfPlain(byte[] bytes, int from, int start, int end) {
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long found = Words.nulOrBeyondAscii(Words.at(bytes, at));
      if (found != 0) {
        return at + Words.first(found);
      }
    }
    // The last word may overlap bytes that have been checked.
    if (end - start >= Long.BYTES
        && Words.nulOrBeyondAscii(Words.at(bytes, end - Long.BYTES)) == 0) {
      return end;
    }
    while (at < end && bytes[at] > 0) {
      at++;
    }
    return at;
  }

  /** The length of a sequence that is not ASCII, or 0 if it is ill-formed. */
  private static int sequenceLength(byte[] bytes, int at, int end) {
    int lead = bytes[at] & 0xFF;
    int count = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || end - at < count) {
      return 0;
    }
    int codePoint = lead & (0x7F >> count);
    for (int i = 1; i < count; i++) {
      if (!isContinuation(bytes[at + i])) {
        return 0;
      }
      codePoint = codePoint << 6 | (bytes[at + i] & 0x3F);
    }
    boolean valid =
        switch (count) {
          case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
          case 4 -> Character.isSupplementaryCodePoint(codePoint);
          default -> true;
        };
    return valid ? count : 0;
  }

  private static boolean isContinuation(byte b) {
    return (b & 0xC0) == 0x80;
  }
}
