package io.penstock.spi.json;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.nio.charset.StandardCharsets;

/**
 * A place in JSON text, read by the grammar of RFC 8259 and nothing laxer. Strings and numbers
 * become slices of the text; their UTF-8 is left for conversion to check. Faults are thrown as
 * {@link BadRowException}. It belongs to one thread.
 */
public final class JsonCursor {
  /** What {@link #peek} returns at the end of the text. */
  public static final int END = -1;

  private static final int MAX_LONG_DIGITS = 19;
  private static final byte[] TRUE = "true".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] FALSE = "false".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);

  private final Value skipped = new Value();
  private byte[] text = {};
  private int start;
  private int at;
  private int end;
  private int childrenLeft;
  private int impliedBytesLeft;
  private JsonCursor outermost = this;

  /** Limited only while a list or map is skipped to be read later. */
  private long skippableChildren;

  private boolean metSpaceOrEscape;

  public void reset(byte[] utf8, int offset, int length) {
    text = utf8;
    start = offset;
    at = offset;
    end = offset + length;
    childrenLeft = Value.MAX_NESTED;
    skippableChildren = Long.MAX_VALUE;
    impliedBytesLeft = Value.MAX_IMPLIED_BYTES;
  }

  /** A cursor on other text, whose values count towards this one's limit. */
  public JsonCursor detour(byte[] utf8) {
    JsonCursor other = new JsonCursor();
    other.reset(utf8, 0, utf8.length);
    other.outermost = outermost;
    return other;
  }

  /**
   * Appends a child, within the limit that keeps a long text of tiny values from filling memory.
   */
  public Value addChild(Value parent) {
    if (--outermost.childrenLeft < 0) {
      throw Value.tooManyNested();
    }
    return parent.addChild();
  }

  /** Counts bytes that the record gets from its schema, and not from the text. */
  public void imply(int bytes) {
    outermost.impliedBytesLeft -= bytes;
    if (outermost.impliedBytesLeft < 0) {
      throw Value.tooMuchImplied();
    }
  }

  public byte[] text() {
    return text;
  }

  /** The index in {@link #text} of the next byte. */
  public int position() {
    return at;
  }

  public void moveTo(int position) {
    at = position;
  }

  /** Skips white space and returns the next byte, without taking it. */
  public int peek() {
    for (; at < end; at++) {
      int next = text[at] & 0xFF;
      if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
        return next;
      }
      metSpaceOrEscape = true;
    }
    return END;
  }

  /** Takes the punctuation mark if it comes next. */
  public boolean take(char mark) {
    boolean found = peek() == mark;
    if (found) {
      at++;
    }
    return found;
  }

  /** Takes exactly these bytes if they come next, with no white space before them. */
  public boolean take(byte[] expected) {
    int to = at + expected.length;
    boolean found = to <= end && JsonStrings.startsWith(text, at, expected);
    if (found) {
      at = to;
    }
    return found;
  }

  public boolean takeNull() {
    return peek() == 'n' && take(NULL);
  }

  public void expect(char mark) {
    if (!take(mark)) {
      throw expected("'" + mark + "'");
    }
  }

  /** Takes what follows a member or an element, and tells whether it was a comma. */
  public boolean hasMore(char closer) {
    int next = peek();
    if (next != ',' && next != closer) {
      throw expected("',' or '" + closer + "'");
    }
    at++;
    return next == ',';
  }

  public void expectEnd() {
    if (peek() != END) {
      throw expected("the end of the text");
    }
  }

  /** Reads a member's name and its colon. */
  public void readName(Value into) {
    if (peek() != '"') {
      throw expected("a name in double quotes");
    }
    readString(into);
    expect(':');
  }

  /**
   * Reads any value.
   *
   * @param depth how many lists and maps are around it
   */
  public void readValue(Value into, int depth) {
    int next = peek();
    if (next == '"') {
      readString(into);
    } else if (next == '-' || isDigit(next)) {
      readNumber(into);
    } else if (next == '{' || next == '[') {
      readNested(into, depth);
    } else {
      readWord(into, next);
    }
  }

  /** Checks and skips any value, in constant memory for each level of nesting. */
  public void skipValue(int levelsAllowed) {
    int opener = peek();
    if (opener != '{' && opener != '[') {
      readValue(skipped, 0);
      return;
    }
    if (levelsAllowed == 0) {
      throw Value.tooDeep();
    }
    at++;
    char closer = opener == '{' ? '}' : ']';
    for (boolean more = !take(closer); more; more = hasMore(closer)) {
      skippableChildren -= opener == '{' ? 2 : 1;
      if (skippableChildren < 0) {
        throw Value.tooManyNested();
      }
      if (opener == '{') {
        readName(skipped);
      }
      skipValue(levelsAllowed - 1);
    }
  }

  /** The fault of finding something else at the cursor. */
  public BadRowException expected(String what) {
    int next = at < end ? text[at] & 0xFF : END;
    String found;
    if (next == END) {
      found = "the end of the text";
    } else if (next > ' ' && next < 0x7F) {
      found = "'" + (char) next + "'";
    } else {
      found = String.format("the byte 0x%02X", next);
    }
    return new BadRowException(
        Reason.of(
            "not valid JSON at byte %s%s",
            Reason.plain((at - start + 1) + ": expected " + what),
            new Reason(at < end ? "" : ", found " + found, ", found " + found)));
  }

  private void readNested(Value into, int depth) {
    if (depth >= Value.MAX_DEPTH) {
      throw Value.tooDeep();
    }
    if (depth == 0 || depth > SkippedJson.MAX_DEPTH || into.hasHadChildren()) {
      readChildren(into, depth);
    } else {
      skipChildren(into, depth);
    }
  }

  /** A document that only passes through to a JSON or text column never needs its children. */
  private void skipChildren(Value into, int depth) {
    int from = at;
    skippableChildren = outermost.childrenLeft;
    metSpaceOrEscape = false;
    skipValue(Value.MAX_DEPTH - depth);
    outermost.childrenLeft = (int) skippableChildren;
    skippableChildren = Long.MAX_VALUE;
    ValueKind kind = text[from] == '{' ? ValueKind.MAP : ValueKind.LIST;
    into.setUnread(kind, text, from, at - from, SkippedJson.of(depth, !metSpaceOrEscape));
  }

  /** Reads the list or map whose bracket is at the cursor. */
  void readChildren(Value into, int depth) {
    if (text[at++] == '{') {
      into.setMap();
      for (boolean more = !take('}'); more; more = hasMore('}')) {
        readName(addChild(into));
        readValue(addChild(into), depth + 1);
      }
    } else {
      into.setList();
      for (boolean more = !take(']'); more; more = hasMore(']')) {
        readValue(addChild(into), depth + 1);
      }
    }
  }

  private void readWord(Value into, int first) {
    if (first == 'n' && take(NULL)) {
      into.setNull();
    } else if (first == 't' && take(TRUE)) {
      into.setBoolean(true);
    } else if (first == 'f' && take(FALSE)) {
      into.setBoolean(false);
    } else {
      throw expected("a value");
    }
  }

  private void readString(Value into) {
    int from = at + 1;
    at = JsonStrings.nextSpecial(text, from, end);
    boolean escaped = false;
    while (at < end - 1 && text[at] == '\\') {
      escaped = true;
      at = JsonStrings.nextSpecial(text, at + 2, end);
    }
    if (at == end || text[at] != '"') {
      throw expected("a closing '\"'");
    }
    if (escaped) {
      metSpaceOrEscape = true;
      JsonStrings.unescape(text, from, at, into);
    } else {
      into.setSlice(ValueKind.TEXT, text, from, at - from);
    }
    at++;
  }

  private void readNumber(Value into) {
    int from = at;
    boolean negative = text[from] == '-';
    int firstDigit = negative ? from + 1 : from;
    int next = firstDigit;
    long magnitude = 0;
    for (; next < end && isDigit(text[next]); next++) {
      magnitude = magnitude * 10 + (text[next] - '0');
    }
    int digits = next - firstDigit;
    if (digits == 0 || (digits > 1 && text[firstDigit] == '0')) {
      at = firstDigit;
      throw expected(digits == 0 ? "a digit" : "a number with no leading zero");
    }
    at = next;
    skipFractionAndExponent();
    // Nineteen digits cannot wrap twice, so the sign shows an overflow. It also shows "-0".
    long number = negative ? -magnitude : magnitude;
    if (at == next && digits <= MAX_LONG_DIGITS && (number < 0) == negative) {
      into.setLong(number);
    } else {
      into.setSlice(ValueKind.NUMBER, text, from, at - from);
    }
  }

  private void skipFractionAndExponent() {
    if (at < end && text[at] == '.') {
      at++;
      skipDigits();
    }
    if (at < end && (text[at] == 'e' || text[at] == 'E')) {
      at++;
      if (at < end && (text[at] == '+' || text[at] == '-')) {
        at++;
      }
      skipDigits();
    }
  }

  private void skipDigits() {
    int next = at;
    while (next < end && isDigit(text[next])) {
      next++;
    }
    if (next == at) {
      throw expected("a digit");
    }
    at = next;
  }

  private static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }
}
