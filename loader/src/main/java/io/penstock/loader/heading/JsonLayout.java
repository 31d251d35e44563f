package io.penstock.loader.heading;

import java.io.IOException;
import java.util.regex.Pattern;

/** How a file lays out its JSON records, as its first lines show. */
public enum JsonLayout {
  /**
   * One record a line, so that several readers can share the file and a damaged line harms no
   * other.
   */
  LINES,
  /** In arrays, or one after another with no regard to lines. */
  FREE;

  private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

  /** The line is the first that is neither blank nor a comment. */
  public static JsonLayout of(Head head, int line) throws IOException {
    String written = head.has(line) ? head.line(line).strip() : "";
    if (!written.startsWith("{")) {
      return written.startsWith("[") ? FREE : LINES;
    }
    String first = STRING.matcher(written).replaceAll("s");
    int depth = 0;
    for (int at = 0; at < first.length(); at++) {
      char next = first.charAt(at);
      depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
      if (depth == 0) {
        String rest = first.substring(at + 1).strip();
        return rest.startsWith("{") || rest.startsWith(",") ? FREE : LINES;
      }
    }
    // An object that goes on in the next line, unless that starts a record and this one is damaged.
    int second = HeaderFinder.nextFilled(head, line + 1);
    return head.has(second) && head.line(second).startsWith("{") && !first.endsWith("[")
        ? LINES
        : FREE;
  }
}
