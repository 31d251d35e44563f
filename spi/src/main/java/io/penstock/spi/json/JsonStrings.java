package io.penstock.spi.json;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.bytes.Words;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.HexFormat;

/** Scans JSON strings a word at a time, and handles their escapes both ways. */
public final class JsonStrings {
  private static final String ESCAPE_LETTERS = "\"\\bfnrt/";
  private static final String ESCAPED = "\"\\\b\f\n\r\t/";
  private static final int UNIT_ESCAPE_LENGTH = 6;

  private JsonStrings() {}

  /** The index of the first quote, backslash or control character, or else {@code end}. */
  public static int nextSpecial(byte[] text, int from, int end) {
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = Words.at(text, at);
      long hits =
          Words.equal(word, Words.of('"'))
              | Words.equal(word, Words.of('\\'))
              | Words.below(word, ' ');
      if (hits != 0) {
        return at + Words.first(hits);
      }
    }
    while (at < end && text[at] != '"' && text[at] != '\\' && (text[at] & 0xFF) >= ' ') {
      at++;
    }
    return at;
  }

  /** For short names, on which {@code Arrays.equals} spends most of its time getting ready. */
  static boolean startsWith(byte[] text, int from, byte[] prefix) {
    int lastWord = prefix.length - Long.BYTES;
    if (lastWord < 0) {
      int difference = 0;
      for (int i = 0; i < prefix.length; i++) {
        difference |= text[from + i] ^ prefix[i];
      }
      return difference == 0;
    }
    for (int i = 0; i < lastWord; i += Long.BYTES) {
      if (Words.at(text, from + i) != Words.at(prefix, i)) {
        return false;
      }
    }
    return Words.at(text, from + lastWord) == Words.at(prefix, lastWord);
  }

  static void quote(byte[] text, int from, int count, ByteSink out) {
    int end = from + count;
    if (nextSpecial(text, from, end) == end) {
      int start = out.reserve(count + 2);
      byte[] bytes = out.array();
      bytes[start] = '"';
      System.arraycopy(text, from, bytes, start + 1, count);
      bytes[start + count + 1] = '"';
      return;
    }
    out.putByte('"');
    int at = from;
    while (at < end) {
      int special = nextSpecial(text, at, end);
      out.put(text, at, special - at);
      if (special < end) {
        escape(text[special], out);
      }
      at = special + 1;
    }
    out.putByte('"');
  }

  /**
   * Sets the text that a string's content stands for. Output never overtakes input, so the content
   * may lie in the value's own buffer.
   */
  static void unescape(byte[] text, int from, int end, Value into) {
    byte[] out = into.buffer(end - from);
    int size = 0;
    int at = from;
    while (at < end) {
      if (text[at] != '\\') {
        out[size++] = text[at++];
      } else if (text[at + 1] == 'u') {
        int codePoint = codePoint(text, at, end);
        at += UNIT_ESCAPE_LENGTH * Character.charCount(codePoint);
        size = putUtf8(codePoint, out, size);
      } else {
        int letter = ESCAPE_LETTERS.indexOf(text[at + 1] & 0xFF);
        if (letter < 0) {
          throw new BadRowException("not valid JSON: a string has an unknown escape");
        }
        out[size++] = (byte) ESCAPED.charAt(letter);
        at += 2;
      }
    }
    into.setSlice(ValueKind.TEXT, out, 0, size);
  }

  private static void escape(byte special, ByteSink out) {
    out.putByte('\\');
    int letter = ESCAPED.indexOf(special);
    if (letter >= 0) {
      out.putByte(ESCAPE_LETTERS.charAt(letter));
    } else {
      out.putByte('u');
      for (int shift = 12; shift >= 0; shift -= 4) {
        out.putByte(HexFormat.of().toLowHexDigit(special >> shift));
      }
    }
  }

  private static int codePoint(byte[] text, int at, int end) {
    char first = unit(text, at, end);
    if (!Character.isSurrogate(first)) {
      return first;
    }
    int next = at + UNIT_ESCAPE_LENGTH;
    if (next + 1 < end && text[next] == '\\' && text[next + 1] == 'u') {
      char second = unit(text, next, end);
      if (Character.isSurrogatePair(first, second)) {
        return Character.toCodePoint(first, second);
      }
    }
    throw new BadRowException("not valid JSON: a string holds half of a surrogate pair");
  }

  private static char unit(byte[] text, int backslash, int end) {
    int unit = 0;
    for (int at = backslash + 2; at < backslash + UNIT_ESCAPE_LENGTH; at++) {
      if (at >= end || !HexFormat.isHexDigit(text[at] & 0xFF)) {
        throw new BadRowException("not valid JSON: a Unicode escape needs four hex digits");
      }
      unit = unit << 4 | HexFormat.fromHexDigit(text[at]);
    }
    return (char) unit;
  }

  private static int putUtf8(int codePoint, byte[] out, int from) {
    if (codePoint < 0x80) {
      out[from] = (byte) codePoint;
      return from + 1;
    }
    int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    out[from] = (byte) ((0xFF80 >> following) | (codePoint >> (6 * following)));
    for (int i = 1; i <= following; i++) {
      out[from + i] = (byte) (0x80 | ((codePoint >> (6 * (following - i))) & 0x3F));
    }
    return from + following + 1;
  }
}
