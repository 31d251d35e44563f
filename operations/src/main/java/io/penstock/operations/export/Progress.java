package io.penstock.operations.export;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/**
 * Shows how an export is going: on one line that is rewritten, or else on a new one now and then.
 */
final class Progress {
  private static final Duration TERMINAL_INTERVAL = Duration.ofMillis(250);
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(5);
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter out;
  private final boolean terminal;
  private final long expectedRows;
  private final long start = System.nanoTime();
  private long shownAt = start;
  private long shownRows;
  private long rows;
  private long bytes;

  /** The expected rows are an estimate, and time left is shown only while they are not exceeded. */
  Progress(PrintWriter out, boolean terminal, long expectedRows) {
    this.out = out;
    this.terminal = terminal;
    this.expectedRows = expectedRows;
  }

  long rows() {
    return rows;
  }

  void add(int moreRows, long moreBytes) {
    rows += moreRows;
    bytes += moreBytes;
  }

  void showIfDue() {
    long now = System.nanoTime();
    if (rows == shownRows
        || now - shownAt < (terminal ? TERMINAL_INTERVAL : LOG_INTERVAL).toNanos()) {
      return;
    }
    String line = line(rows, (rows - shownRows) * 1e9 / (now - shownAt), secondsLeft());
    out.print(terminal ? CLEAR_LINE + line : line + System.lineSeparator());
    out.flush();
    shownAt = now;
    shownRows = rows;
  }

  void clear() {
    out.print(terminal ? CLEAR_LINE : "");
    out.flush();
  }

  String summary() {
    return String.format(
        Locale.ROOT,
        "%,d rows (%,.1f MB) in %.1f s: %,.0f rows/s",
        rows,
        bytes / 1e6,
        seconds(),
        rows / seconds());
  }

  static String line(long rows, double rate, long secondsLeft) {
    String done = String.format(Locale.ROOT, "%,d rows, %,.0f rows/s", rows, rate);
    return secondsLeft <= 0
        ? done
        : String.format(
            Locale.ROOT, "%s, about %d:%02d left", done, secondsLeft / 60, secondsLeft % 60);
  }

  private long secondsLeft() {
    return (long) Math.ceil((expectedRows - rows) * seconds() / rows);
  }

  private double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }
}
