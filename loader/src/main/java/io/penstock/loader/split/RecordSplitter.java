package io.penstock.loader.split;

import java.io.IOException;

/**
 * Joins the chunks of a text into records. The records never depend on where the chunks were cut.
 */
public interface RecordSplitter {
  /** Takes the records in order, each with the number of its first line. */
  interface Sink {
    /** The text has no line end, and its checksum is a CRC-32C. */
    void record(byte[] text, int from, int to, int checksum, long line);

    /** A record past the size limit, of which nothing was kept. */
    void oversized(long bytes, long line);
  }

  void add(Chunk chunk) throws IOException;

  /** Whether the chunks so far end in a line that has no line end. */
  boolean isInLine();

  /**
   * Ends the text, whose last line needs no line end. It fails if the text is plainly cut short.
   */
  void finish() throws IOException;
}
