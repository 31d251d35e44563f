package io.penstock.loader.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.loader.input.RejectsFormat;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.FatalException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * Copies a rejects file, less the entries of records that are about to be read again.
 *
 * @param committed the offset to read next, by the mark of each source of this run
 */
record RejectsFilter(Path path, boolean isDryRun, Map<String, Long> committed) {
  /** A dry run's entries and a load's must not mix, or a row would be listed twice. */
  private boolean stays(RejectsFormat.Mark mark) {
    if (isDryRun && !mark.isOfDryRun()) {
      throw new FatalException(
          path + " holds the rejects of a real load. Give the dry run another file.");
    }
    return isDryRun == mark.isOfDryRun()
        && mark.offset() < committed.getOrDefault(mark.source(), Long.MAX_VALUE);
  }

  void copyCommitted(InputStream in, OutputStream out) throws IOException {
    boolean keeps = true;
    byte[] layoutNote = {};
    for (byte[] line = nextLine(in); line.length > 0; line = nextLine(in)) {
      boolean isWhole = line[line.length - 1] == '\n';
      if (RejectsFormat.isNote(line, 0, line.length)) {
        String note = new String(line, UTF_8);
        RejectsFormat.Mark mark = RejectsFormat.markIn(note);
        if (RejectsFormat.layoutIn(note) != null) {
          layoutNote = line;
          continue;
        }
        keeps = isWhole && (mark == null || stays(mark));
      }
      // A note that a kill has cut short is no record.
      if (keeps && (isWhole || !RejectsFormat.FIRST_LINE.startsWith(new String(line, UTF_8)))) {
        out.write(layoutNote);
        out.write(line);
        out.write(isWhole ? new byte[0] : new byte[] {'\n'});
        layoutNote = new byte[0];
      }
    }
  }

  /** With its line feed, if it has one. */
  private static byte[] nextLine(InputStream in) throws IOException {
    ByteSink line = new ByteSink(256);
    for (int next = in.read(); next >= 0; next = next == '\n' ? -1 : in.read()) {
      line.putByte(next);
    }
    return line.drain();
  }
}
