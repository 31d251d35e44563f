package io.penstock.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.formats.text.TextSyntax;
import io.penstock.spi.bytes.Words;
import java.util.Arrays;

/**
 * Where fields and records end, as a machine that reads one byte at a time. Both the reader of
 * fields and the splitter of files follow it, so they agree. A quote opens a field only at that
 * field's start. Threads share it.
 */
public final class CsvGrammar {
  /** Records are lines. */
  public static final CsvGrammar LINES =
      new CsvGrammar(new CsvSyntax(",", CsvSyntax.NONE, CsvSyntax.NONE));

  /** After a delimiter. */
  static final int FIELD_START = 0;

  static final int QUOTED = 1;
  private static final int ESCAPED = 2;

  /** After a quote that closes its field, unless another one follows. */
  static final int AFTER_QUOTE = 3;

  /** In the spaces before a field. */
  static final int PADDING = 4;

  /** After an LF or a CR outside quotes. */
  static final int RECORD_END = 5;

  /** Outside quotes. The states above it count the bytes of a delimiter that have been seen. */
  static final int BARE = 6;

  /** Stands for each byte that has no meaning of its own. */
  private static final int ORDINARY = 256;

  private final CsvSyntax syntax;
  private final byte[] delimiter;

  /** The first of the states that count the bytes of a comment marker. */
  private final int beforeComment;

  private final int inComment;

  /** The next state, at 256 times the present one plus the byte. */
  private final int[] steps;

  /**
   * For the text of {@code COPY} it serves only to look at a sample, since it knows no escaped line
   * ends.
   */
  public static CsvGrammar of(TextSyntax syntax) {
    return syntax instanceof CsvSyntax csv ? new CsvGrammar(csv) : LINES;
  }

  private CsvGrammar(CsvSyntax syntax) {
    this.syntax = syntax;
    delimiter = syntax.delimiter().getBytes(UTF_8);
    byte[] comment = syntax.comment().getBytes(UTF_8);
    beforeComment = BARE + delimiter.length;
    inComment = beforeComment + comment.length;
    steps = new int[(inComment + 1) << 8];
    for (int state = 0; state < beforeComment; state++) {
      addFieldState(state);
    }
    addCommentStates(comment);
  }

  /** The state at a record's start. */
  public int start() {
    return beforeComment == inComment ? FIELD_START : beforeComment;
  }

  public int next(int state, byte next) {
    return steps[indexOf(state, next)];
  }

  public static boolean isInQuotes(int state) {
    return state == QUOTED || state == ESCAPED;
  }

  public static boolean isLineEnd(int next) {
    return next == '\n' || next == '\r';
  }

  /**
   * Finds the end of a line that has no quote, and so needs no machine. Most lines are such.
   *
   * @return the index of the line end, or -1 if a quote or the end of the text comes first
   */
  public int endOfPlainLine(byte[] text, int from, int to) {
    int end = Words.indexOfAny(text, from, to, '\n', '\r', searchable(syntax.quote()));
    return end < to && isLineEnd(text[end]) ? end : -1;
  }

  boolean startsComment(byte[] text, int from, int to) {
    int state = start();
    for (int at = from; at < to && state >= beforeComment && state != inComment; at++) {
      state = next(state, text[at]);
    }
    return state == inComment;
  }

  /** A line feed stands in for a character that the syntax does not have. */
  static int searchable(int character) {
    return character == CsvSyntax.NONE ? '\n' : character;
  }

  private void addFieldState(int state) {
    Arrays.fill(steps, state << 8, (state + 1) << 8, step(state, ORDINARY));
    int[] marks = {'\n', '\r', ' ', searchable(syntax.quote()), searchable(syntax.escape())};
    for (int mark : marks) {
      steps[indexOf(state, (byte) mark)] = step(state, mark);
    }
    for (byte part : delimiter) {
      steps[indexOf(state, part)] = step(state, part);
    }
  }

  /** A line that turns out to be no comment goes on as if it had been read as fields. */
  private void addCommentStates(byte[] marker) {
    int asField = FIELD_START;
    for (int seen = 0; seen < marker.length; seen++) {
      int state = beforeComment + seen;
      System.arraycopy(steps, asField << 8, steps, state << 8, 1 << 8);
      steps[indexOf(state, marker[seen])] = state + 1;
      asField = next(asField, marker[seen]);
    }
    Arrays.fill(steps, inComment << 8, steps.length, inComment);
    steps[indexOf(inComment, (byte) '\n')] = RECORD_END;
    steps[indexOf(inComment, (byte) '\r')] = RECORD_END;
  }

  private int step(int state, int next) {
    if (state == ESCAPED) {
      return QUOTED;
    }
    if (state == QUOTED) {
      return next == syntax.quote() ? AFTER_QUOTE : next == syntax.escape() ? ESCAPED : QUOTED;
    }
    if (isLineEnd(next)) {
      return RECORD_END;
    }
    if (state < BARE && next == syntax.quote()) {
      return QUOTED;
    }
    if ((state == FIELD_START || state == PADDING) && syntax.trims() && next == ' ') {
      return PADDING;
    }
    int seen = Math.max(0, state - BARE);
    for (int kept = seen; kept >= 0; kept--) {
      if (delimiter[kept] == next
          && Arrays.equals(delimiter, 0, kept, delimiter, seen - kept, seen)) {
        return kept + 1 == delimiter.length ? FIELD_START : BARE + kept + 1;
      }
    }
    return BARE;
  }

  private static int indexOf(int state, byte next) {
    return state << 8 | (next & 0xFF);
  }
}
