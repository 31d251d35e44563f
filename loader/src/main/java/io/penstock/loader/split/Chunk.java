package io.penstock.loader.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.penstock.formats.csv.CsvGrammar;
import org.jspecify.annotations.Nullable;

/** A piece of a text, cut anywhere. Its bytes must not change afterwards. */
public final class Chunk {
  /** The records from the chunk's first line end on, if that is the end of a record. */
  record Guess(int from, Cuts cuts, Scanner after) {}

  final byte[] text;
  final int from;
  final int to;
  final @Nullable Guess guess;

  private Chunk(byte[] text, int from, int to, @Nullable Guess guess) {
    this.text = text;
    this.from = from;
    this.to = to;
    this.guess = guess;
  }

  /** One that the {@link Splitter} will scan itself. */
  public static Chunk of(byte[] text, int from, int to) {
    return new Chunk(text, from, to, null);
  }

  /**
   * One that is scanned now, on this thread, before it is known whether it starts inside quotes.
   */
  public static Chunk scanned(byte[] text, CsvGrammar grammar) {
    int at = 0;
    while (at < text.length && !CsvGrammar.isLineEnd(text[at])) {
      at++;
    }
    if (at >= text.length - 1) {
      return of(text, 0, text.length);
    }
    at += text[at] == '\r' && text[at + 1] == '\n' ? 2 : 1;
    Scanner scanner = new Scanner(grammar);
    return new Chunk(
        text, 0, text.length, new Guess(at, scanner.scan(text, at, text.length), scanner));
  }

  /** Its bytes as characters, one for each, in which to look for ASCII. */
  public String asLatin1() {
    return new String(text, from, to - from, ISO_8859_1);
  }

  public int length() {
    return to - from;
  }
}
