package io.penstock.engine.convert.infer;

import io.penstock.spi.row.Value;
import java.nio.charset.StandardCharsets;

/** Tells by its outline what a text is meant to be. The conversions decide whether it is valid. */
final class TextShapes {
  private static final byte[] DATE = ascii("0000-00-00");
  private static final byte[] CLOCK = ascii("00:00:00");
  private static final int UUID_LENGTH = 36;

  private TextShapes() {}

  static boolean isIsoDate(Value text) {
    return text.length() == DATE.length && matches(text, 0, DATE, DATE.length);
  }

  /** Hours and minutes alone are as likely to be a score or a duration. */
  static boolean isIsoTime(Value text) {
    return hasClock(text, 0, CLOCK.length) && isDigit(last(text));
  }

  static boolean isIsoTimestamp(Value text) {
    return hasClock(text, DATE.length + 1, "00:00".length())
        && matches(text, 0, DATE, DATE.length)
        && (at(text, DATE.length) == 'T' || at(text, DATE.length) == ' ')
        && (isDigit(last(text)) || last(text) == 'Z');
  }

  /** Whether it is written as a UUID column gives it back: in lower case, with hyphens. */
  static boolean isCanonicalUuid(Value text) {
    if (text.length() != UUID_LENGTH) {
      return false;
    }
    for (int i = 0; i < UUID_LENGTH; i++) {
      byte next = at(text, i);
      boolean hyphen = i == 8 || i == 13 || i == 18 || i == 23;
      if (hyphen ? next != '-' : !isDigit(next) && (next < 'a' || next > 'f')) {
        return false;
      }
    }
    return true;
  }

  static boolean isBoolean(Value text) {
    return isWord(text, "true") || isWord(text, "false");
  }

  /** A leading zero or plus belongs to a postcode or a telephone number, and 12E3 to a part. */
  static boolean isCode(Value text) {
    int end = text.length();
    int first = end > 0 && at(text, 0) == '-' ? 1 : 0;
    int next = first;
    while (next < end && isDigit(at(text, next))) {
      next++;
    }
    return (first < end && (at(text, first) == '+' || at(text, first) == ' '))
        || (next - first > 1 && at(text, first) == '0')
        || (next + 1 < end && (at(text, next) | 0x20) == 'e' && isDigit(at(text, next + 1)));
  }

  static boolean hasTimeOfDay(Value text) {
    return firstColon(text) < text.length();
  }

  /** Whether a sign, a Z, UTC or GMT follows the time of day. */
  static boolean hasOffset(Value text) {
    int colon = firstColon(text);
    for (int i = text.length() - 1; i > colon; i--) {
      if (!isDigit(at(text, i)) && "+-ZzUuGg".indexOf(at(text, i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  private static int firstColon(Value text) {
    int i = 0;
    while (i < text.length() && at(text, i) != ':') {
      i++;
    }
    return i;
  }

  /** The hour 24 is left out, since a column would give it back as the next day. */
  private static boolean hasClock(Value text, int from, int length) {
    return matches(text, from, CLOCK, length)
        && (at(text, from) != '2' || at(text, from + 1) != '4');
  }

  /** A zero in the outline stands for any digit. */
  private static boolean matches(Value text, int from, byte[] outline, int length) {
    if (text.length() < from + length) {
      return false;
    }
    for (int i = 0; i < length; i++) {
      byte next = at(text, from + i);
      if (outline[i] == '0' ? !isDigit(next) : next != outline[i]) {
        return false;
      }
    }
    return true;
  }

  private static boolean isWord(Value text, String lowerCase) {
    boolean same = text.length() == lowerCase.length();
    for (int i = 0; same && i < lowerCase.length(); i++) {
      same = (at(text, i) | 0x20) == lowerCase.charAt(i);
    }
    return same;
  }

  private static byte at(Value text, int index) {
    return text.bytes()[text.offset() + index];
  }

  private static byte last(Value text) {
    return at(text, text.length() - 1);
  }

  private static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }
}
