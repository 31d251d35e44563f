package io.penstock.formats.csv;

import io.penstock.spi.bytes.Words;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.schema.NullMarkers;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Cuts text into lines and fields. A line ends at LF, CRLF, CR or the end of the text. */
final class CsvScanner {
  private static final int COPY_NULL_BYTES = 2;

  private final byte[] delimiter;
  private final long delimiterStarts;
  private final NullMarkers nulls;
  private final int longestMarker;
  private final byte[] comment;
  private final int quote;
  private final long quotes;
  private final int escape;
  private final boolean trims;
  private final boolean lax;
  private byte[] text = {};
  private int at;
  private int end;
  private boolean sawCopyNull;

  CsvScanner(CsvSyntax syntax) {
    delimiter = syntax.delimiter().getBytes(StandardCharsets.UTF_8);
    nulls = syntax.nulls();
    longestMarker = Math.max(COPY_NULL_BYTES, nulls.longest());
    comment = syntax.comment().getBytes(StandardCharsets.UTF_8);
    delimiterStarts = Words.of(delimiter[0]);
    quote = syntax.quote();
    quotes = Words.of(quote == CsvSyntax.NONE ? '\n' : quote);
    trims = syntax.trims();
    lax = syntax.lax();
    escape = syntax.escape() == quote ? CsvSyntax.NONE : syntax.escape();
  }

  void reset(byte[] utf8, int from, int to) {
    text = utf8;
    at = from;
    end = to;
    sawCopyNull = false;
  }

  /** Whether a field since the reset was an unquoted {@code \N} that is no null marker. */
  boolean sawCopyNull() {
    return sawCopyNull;
  }

  /** Skips a line if it is a comment, and returns whether it was. */
  boolean skipComment() {
    int to = at + comment.length;
    if (comment.length == 0
        || to > end
        || !Arrays.equals(text, at, to, comment, 0, comment.length)) {
      return false;
    }
    while (at < end && !isLineEnd(text[at])) {
      at++;
    }
    if (at < end) {
      skipLineEnd();
    }
    return true;
  }

  int position() {
    return at;
  }

  boolean atEnd() {
    return at == end;
  }

  boolean atQuote() {
    return at < end && text[at] == quote;
  }

  void skipBlankLines() {
    for (int next = at; next < end; next++) {
      if (isLineEnd(text[next])) {
        at = next + 1;
      } else if (text[next] != ' ' || isDelimiter(next)) {
        return;
      }
    }
    at = end;
  }

  /**
   * Reads a line's first fields in one pass, as long as they have no quote and end in a delimiter,
   * and returns their number. It may stop sooner; {@link #readField} goes on from there.
   */
  int readPlainFields(Row row, int most) {
    if (trims || delimiter.length > 1) {
      return 0;
    }
    int count = 0;
    int lastWord = Math.min(end - 1, text.length - Long.BYTES);
    for (int from = at; from <= lastWord; from += Long.BYTES) {
      long word = Words.at(text, from);
      long stops =
          Words.equal(word, quotes)
              | Words.equal(word, Words.of('\n'))
              | Words.equal(word, Words.of('\r'));
      int limit = Math.min(end, from + Words.first(stops));
      for (long found = Words.eachEqual(word, delimiterStarts); found != 0; found &= found - 1) {
        int to = from + Words.first(found);
        if (to >= limit || count == most) {
          return count;
        }
        setBare(row.value(count++), at, to);
        at = to + 1;
      }
      if (stops != 0) {
        break;
      }
    }
    return count;
  }

  /** Reads a field and what ends it, and tells whether the line has another. */
  boolean readField(Value into) {
    skipPadding();
    if (atQuote()) {
      int opening = at;
      readQuoted(into);
      skipPadding();
      if (lax && at < end && !isLineEnd(text[at]) && !isDelimiter(at)) {
        readAsWritten(opening, into);
      }
    } else {
      readBare(into);
    }
    if (at == end) {
      return false;
    }
    if (isLineEnd(text[at])) {
      skipLineEnd();
      return false;
    }
    if (!isDelimiter(at)) {
      throw new BadRowException("text follows a closing quote");
    }
    at += delimiter.length;
    return true;
  }

  private void skipLineEnd() {
    at += text[at] == '\r' && at + 1 < end && text[at + 1] == '\n' ? 2 : 1;
  }

  private void skipPadding() {
    while (trims && at < end && text[at] == ' ') {
      at++;
    }
  }

  /** Not across a line end, where a stray quote has more likely swallowed other rows. */
  private void readAsWritten(int opening, Value into) {
    for (int i = opening; i < at; i++) {
      if (isLineEnd(text[i])) {
        return;
      }
    }
    readBare(into);
    into.setSlice(ValueKind.TEXT, text, opening, at - opening);
  }

  private void readBare(Value into) {
    byte[] bytes = text;
    byte delimiterStart = delimiter[0];
    int from = at;
    int to = skipPlainWords(from);
    for (; to < end; to++) {
      byte next = bytes[to];
      if (next == delimiterStart ? isDelimiter(to) : next <= '\r' && isLineEnd(next)) {
        break;
      }
    }
    at = to;
    while (trims && to > from && bytes[to - 1] == ' ') {
      to--;
    }
    setBare(into, from, to);
  }

  private void setBare(Value into, int from, int to) {
    into.setSlice(ValueKind.TEXT, text, from, to - from);
    if (to - from <= longestMarker) {
      checkForNull(into, from, to);
    }
  }

  private void checkForNull(Value bare, int from, int to) {
    if (nulls.matches(text, from, to)) {
      bare.setNull();
    } else if (from == to) {
      bare.markNullUnlessText();
    } else if (to - from == COPY_NULL_BYTES && text[from] == '\\' && text[from + 1] == 'N') {
      sawCopyNull = true;
    }
  }

  /**
   * Stops at or before the first byte that may end a bare field. The array often goes on past the
   * text.
   */
  private int skipPlainWords(int from) {
    int to = from;
    for (; to < end && to <= text.length - Long.BYTES; to += Long.BYTES) {
      long word = Words.at(text, to);
      long found = Words.equal(word, delimiterStarts) | Words.below(word, '\r' + 1);
      if (found != 0) {
        return Math.min(end, to + Words.first(found));
      }
    }
    return Math.min(end, to);
  }

  private void readQuoted(Value into) {
    int from = at + 1;
    int escapes = 0;
    int to = from;
    for (; to < end; to++) {
      if (escapesNext(to)) {
        escapes++;
        to++;
      } else if (text[to] == quote) {
        break;
      }
    }
    if (to == end) {
      throw new BadRowException("a quote is not closed");
    }
    at = to + 1;
    if (escapes == 0) {
      into.setSlice(ValueKind.TEXT, text, from, to - from);
      // Some writers quote every field, their nulls included.
      if (to - from <= longestMarker && (from == to || nulls.matches(text, from, to))) {
        into.markNullUnlessText();
      }
      return;
    }
    int length = to - from - escapes;
    byte[] plain = into.buffer(length);
    int next = from;
    for (int i = 0; i < length; i++) {
      next += escapesNext(next) ? 1 : 0;
      plain[i] = text[next++];
    }
    into.setSlice(ValueKind.TEXT, plain, 0, length);
  }

  private boolean escapesNext(int index) {
    byte first = text[index];
    return (first == quote || first == escape)
        && index + 1 < end
        && (text[index + 1] == quote || text[index + 1] == first);
  }

  private boolean isDelimiter(int index) {
    int to = index + delimiter.length;
    return delimiter.length == 1
        ? text[index] == delimiter[0]
        : to <= end && Arrays.equals(text, index, to, delimiter, 0, delimiter.length);
  }

  private static boolean isLineEnd(byte next) {
    return next == '\n' || next == '\r';
  }
}
