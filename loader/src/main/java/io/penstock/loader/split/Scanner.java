package io.penstock.loader.split;

import io.penstock.formats.csv.CsvGrammar;

/** Finds the ends of records in text that comes piece by piece. A line ends at LF, CRLF or CR. */
final class Scanner {
  private static final int USUAL_RECORD_BYTES = 100;

  private final CsvGrammar grammar;
  private boolean inRecord;
  private boolean afterReturn;
  private int state;
  private int innerBreaks;

  /** Starts between two records. */
  Scanner(CsvGrammar grammar) {
    this.grammar = grammar;
  }

  boolean isInRecord() {
    return inRecord;
  }

  boolean isInQuotes() {
    return inRecord && CsvGrammar.isInQuotes(state);
  }

  /** Those of the open record. */
  int innerBreaks() {
    return innerBreaks;
  }

  /** Scans the next piece. A record that was open before it starts at {@code from}. */
  Cuts scan(byte[] text, int from, int to) {
    Cuts cuts = new Cuts((to - from) / USUAL_RECORD_BYTES);
    cuts.rest = from;
    for (int at = from; at < to; ) {
      at = step(text, at, to, cuts);
    }
    cuts.rest = inRecord ? cuts.rest : to;
    return cuts;
  }

  /** Passes one line, or what the piece has of it. */
  private int step(byte[] text, int at, int to, Cuts cuts) {
    if (afterReturn) {
      afterReturn = false;
      if (text[at] == '\n') {
        return at + 1;
      }
    }
    int end = -1;
    if (!inRecord) {
      inRecord = true;
      state = grammar.start();
      cuts.rest = at;
      end = grammar.endOfPlainLine(text, at, to);
    }
    if (end < 0) {
      end = walk(text, at, to);
    }
    if (end == to) {
      return to;
    }
    afterReturn = text[end] == '\r';
    if (isInQuotes()) {
      state = grammar.next(state, text[end]);
      innerBreaks++;
    } else {
      cuts.add(text, cuts.rest, end, innerBreaks);
      inRecord = false;
      innerBreaks = 0;
    }
    return end + 1;
  }

  /** Follows the grammar up to the line's end. */
  private int walk(byte[] text, int from, int to) {
    int now = state;
    int at = from;
    for (; at < to && !CsvGrammar.isLineEnd(text[at]); at++) {
      now = grammar.next(now, text[at]);
    }
    state = now;
    return at;
  }
}
