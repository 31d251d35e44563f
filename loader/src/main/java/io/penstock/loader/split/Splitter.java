package io.penstock.loader.split;

import io.penstock.formats.csv.CsvGrammar;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Splits lines and delimited text. It scans each chunk as far as the chunk's guess begins, and
 * adopts the guess only if a record ends there.
 */
public final class Splitter implements RecordSplitter {

  private final int maxBytes;
  private final Sink sink;
  private final List<byte[]> carried = new ArrayList<>();
  private Scanner scanner;
  private long carriedBytes;
  private long line;

  public Splitter(CsvGrammar grammar, long firstLine, int maxBytes, Sink sink) {
    this.scanner = new Scanner(grammar);
    this.line = firstLine;
    this.maxBytes = maxBytes;
    this.sink = sink;
  }

  /** Takes the next chunk, and fails if a quote stays open past the size limit. */
  @Override
  public void add(Chunk chunk) throws IOException {
    Chunk.Guess guess = chunk.guess;
    int guessed = guess == null ? chunk.to : guess.from();
    emit(chunk.text, scanner.scan(chunk.text, chunk.from, guessed), guessed);
    if (guess != null && !scanner.isInRecord()) {
      scanner = guess.after();
      emit(chunk.text, guess.cuts(), chunk.to);
    } else if (guess != null) {
      emit(chunk.text, scanner.scan(chunk.text, guessed, chunk.to), chunk.to);
    }
  }

  @Override
  public boolean isInLine() {
    return scanner.isInRecord() && !scanner.isInQuotes();
  }

  @Override
  public void finish() throws IOException {
    if (scanner.isInQuotes()) {
      throw openQuote("before the end");
    }
    if (scanner.isInRecord()) {
      emitCarried(scanner.innerBreaks());
    }
  }

  private void emit(byte[] text, Cuts cuts, int end) throws IOException {
    for (int i = 0; i < cuts.size(); i++) {
      int from = cuts.from(i);
      int to = cuts.to(i);
      if (carriedBytes > 0 || to - from > maxBytes) {
        carry(text, from, to);
        emitCarried(cuts.innerBreaks(i));
      } else {
        sink.record(text, from, to, cuts.checksum(i), line);
      }
      line += 1 + cuts.innerBreaks(i);
    }
    carry(text, cuts.rest, end);
    requireOneLineIfOversized(scanner.innerBreaks());
  }

  private void carry(byte[] text, int from, int to) {
    carriedBytes += to - from;
    if (carriedBytes > maxBytes) {
      carried.clear();
    } else if (from < to) {
      carried.add(Arrays.copyOfRange(text, from, to));
    }
  }

  private void emitCarried(int innerBreaks) throws IOException {
    requireOneLineIfOversized(innerBreaks);
    if (carriedBytes > maxBytes) {
      sink.oversized(carriedBytes, line);
    } else {
      ByteBuffer whole = ByteBuffer.allocate((int) carriedBytes);
      carried.forEach(whole::put);
      CRC32C checksum = new CRC32C();
      checksum.update(whole.array());
      sink.record(whole.array(), 0, whole.capacity(), (int) checksum.getValue(), line);
    }
    carried.clear();
    carriedBytes = 0;
  }

  /** Skipping such a record could skip any number of good rows. */
  private void requireOneLineIfOversized(int innerBreaks) throws IOException {
    if (carriedBytes > maxBytes && innerBreaks > 0) {
      throw openQuote("within " + maxBytes + " bytes (--max-line-bytes)");
    }
  }

  private IOException openQuote(String where) {
    return new IOException(
        "a quote in the row at line "
            + line
            + " is not closed "
            + where
            + ". Close it or, if quotes have no special meaning in this text, give"
            + " --quote ''");
  }
}
