package io.penstock.formats.csv;

import static io.penstock.formats.csv.CsvGrammar.isLineEnd;

import io.penstock.spi.bytes.Words;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.schema.NullMarkers;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.nio.charset.StandardCharsets;

/**
 * Cuts text into lines and fields, where its {@link CsvGrammar} ends them. CRLF is one line end.
 */
final class CsvScanner {
  private static final int COPY_NULL_BYTES = 2;

  private final CsvGrammar grammar;
  private final int delimiterBytes;
  private final long delimiterStarts;
  private final NullMarkers nulls;
  private final int longestMarker;
  private final int quote;
  private final long quotes;
  private final int escape;
  private final long escapeMarks;
  private final boolean trims;
  private final boolean lax;
  private byte[] text = {};
  private int at;
  private int end;
  private boolean sawCopyNull;

  CsvScanner(CsvSyntax syntax) {
    grammar = CsvGrammar.of(syntax);
    byte[] delimiter = syntax.delimiter().getBytes(StandardCharsets.UTF_8);
    delimiterBytes = delimiter.length;
    nulls = syntax.nulls();
    longestMarker = Math.max(COPY_NULL_BYTES, nulls.longest());
    delimiterStarts = Words.of(delimiter[0]);
    quote = syntax.quote();
    quotes = Words.of(CsvGrammar.searchable(quote));
    trims = syntax.trims();
    lax = syntax.lax();
    escape = syntax.escape();
    escapeMarks = escape == CsvSyntax.NONE ? quotes : Words.of(escape);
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
    if (!grammar.startsComment(text, at, end)) {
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

  /** A line of spaces is blank, unless they make a delimiter. */
  void skipBlankLines() {
    int state = CsvGrammar.BARE;
    for (int next = at; next < end; next++) {
      state = grammar.next(state, text[next]);
      if (state == CsvGrammar.RECORD_END) {
        at = next + 1;
      } else if (text[next] != ' ' || state == CsvGrammar.FIELD_START) {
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
    if (trims || delimiterBytes > 1) {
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
      if (at < end && grammar.next(CsvGrammar.BARE, text[at]) >= CsvGrammar.BARE) {
        readAfterQuote(opening, into);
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
    at += delimiterBytes;
    return true;
  }

  private void skipLineEnd() {
    at += text[at] == '\r' && at + 1 < end && text[at + 1] == '\n' ? 2 : 1;
  }

  private void skipPadding() {
    while (trims && at < end && grammar.next(CsvGrammar.PADDING, text[at]) == CsvGrammar.PADDING) {
      at++;
    }
  }

  /**
   * Lax text keeps such a field as it is written, but not across a line end, where a stray quote
   * has more likely swallowed other rows.
   */
  private void readAfterQuote(int opening, Value into) {
    skipPadding();
    int closed = at;
    passBareText();
    if (at == closed) {
      return;
    }
    if (!lax || Words.indexOfAny(text, opening, at, '\n', '\r', '\r') < at) {
      throw new BadRowException("text follows a closing quote");
    }
    into.setSlice(ValueKind.TEXT, text, opening, at - opening);
  }

  private void readBare(Value into) {
    int from = at;
    passBareText();
    int to = at;
    while (trims && to > from && text[to - 1] == ' ') {
      to--;
    }
    setBare(into, from, to);
  }

  /** Stops before a delimiter or a line end. */
  private void passBareText() {
    int state = CsvGrammar.BARE;
    for (int to = skipPlainWords(at); to < end; to++) {
      state = grammar.next(state, text[to]);
      if (state < CsvGrammar.BARE) {
        at = state == CsvGrammar.RECORD_END ? to : to + 1 - delimiterBytes;
        return;
      }
    }
    at = end;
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
    int escapes = passQuotedText();
    int to = at - 1;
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

  /** Goes from an opening quote to just after the closing one, and counts the escapes between. */
  private int passQuotedText() {
    int escapes = 0;
    for (int to = skipQuotedWords(at + 1); to < end; to = skipQuotedWords(to)) {
      int state = grammar.next(CsvGrammar.QUOTED, text[to++]);
      if (state == CsvGrammar.AFTER_QUOTE
          && (to == end || grammar.next(CsvGrammar.AFTER_QUOTE, text[to]) != CsvGrammar.QUOTED)) {
        at = to;
        return escapes;
      }
      if (escapesNext(to - 1)) {
        escapes++;
        to++;
      }
    }
    throw new BadRowException("a quote is not closed");
  }

  /** Stops at or before the first quote or escape. */
  private int skipQuotedWords(int from) {
    int to = from;
    for (; to < end && to <= text.length - Long.BYTES; to += Long.BYTES) {
      long word = Words.at(text, to);
      long found = Words.equal(word, quotes) | Words.equal(word, escapeMarks);
      if (found != 0) {
        return to + Words.first(found);
      }
    }
    return to;
  }

  /** An escape stands for itself before anything but a quote or another escape. */
  private boolean escapesNext(int index) {
    byte first = text[index];
    return (first == quote || first == escape)
        && index + 1 < end
        && (text[index + 1] == quote || text[index + 1] == first);
  }
}
