package io.penstock.loader.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.formats.copy.CopySyntax;
import io.penstock.formats.csv.CsvGrammar;
import io.penstock.formats.csv.CsvSyntax;
import io.penstock.formats.text.TextSyntax;
import io.penstock.loader.heading.ColumnNames;
import io.penstock.loader.heading.Comments;
import io.penstock.loader.heading.Heading;
import io.penstock.loader.heading.HeadingRules;
import io.penstock.loader.split.RecordSplitter;
import io.penstock.spi.failure.FatalException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows of a text from what else people leave in it: blank rows, totals, repeated headers.
 */
final class TextRecords implements RecordSplitter.Sink {
  private static final Pattern TOTALS =
      Pattern.compile("(?is)(grand ?)?(totals?|sum):?( ?\\([^)]*\\))?\"?( *[,;|\\t]|  |$).*");

  /** A row of totals and the footer below it. */
  private static final int LONGEST_FOOTER = 4;

  private interface Held {
    /** Makes it a record, with this fault in place of any that it has. */
    void release(@Nullable String fault);
  }

  private final FileRules rules;
  private final Numbering records;
  private final String name;
  private final ColumnNames table;
  private final int skipLast;

  /** The latest records, while it is open whether they are the last. */
  private final Deque<Held> held = new ArrayDeque<>();

  private final boolean[] isFiller = new boolean[256];
  private CsvGrammar grammar = CsvGrammar.LINES;
  private byte[] header = {};
  private int fields;
  private Comments comments = Comments.NONE;
  private boolean hasNotes;
  private boolean hasEnded;
  private boolean hasRows = true;
  private long blankRows;

  TextRecords(FileRules rules, Numbering records, String name, ColumnNames table) {
    this.table = table;
    this.rules = rules;
    this.records = records;
    this.name = name;
    skipLast = Objects.requireNonNullElse(rules.skipLast(), 0);
    isFiller[' '] = true;
    isFiller['\t'] = true;
  }

  CsvGrammar grammar() {
    return grammar;
  }

  void expect(Comments marked) {
    comments = marked;
  }

  void expect(Heading heading, Supplier<String> advice) {
    fields = heading.fields().size();
    header = fields > 1 ? heading.header().getBytes(UTF_8) : new byte[0];
    grammar = CsvGrammar.of(heading.dialect());
    String delimiter = heading.dialect().delimiter();
    if (heading.dialect() instanceof CsvSyntax && delimiter.matches("[\\x01-\\x7F]")) {
      isFiller[delimiter.charAt(0)] = true;
    }
    boolean trims = heading.dialect() instanceof CsvSyntax delimited && delimited.trims();
    records.form(
        new RecordLayout(
            heading.format(),
            new RecordLayout.Layout(rules.format().word(), heading.fields(), delimiter, trims),
            true,
            advice));
  }

  void expectNothing() {
    hasRows = false;
  }

  /** The text is a rejects file, whose notes say how its records are laid out. */
  void expectNotes(String firstNote) throws IOException {
    if (!rules.encoding().equals(UTF_8)) {
      throw new IOException("a rejects file is in UTF-8, so leave --encoding out");
    }
    hasNotes = true;
    follow(firstNote);
  }

  @Override
  public void record(byte[] text, int from, int to, int checksum, long line) {
    if (hasNotes && RejectsFormat.isNote(text, from, to)) {
      follow(new String(text, from, to - from, UTF_8));
    } else if (comments.startsAt(text, from, to) && !isHeader(text, from, to)) {
      if (!comments.isDeclared()) {
        add(text, from, to, checksum, line, comments.fault());
      }
    } else if (rules.format() == FileFormat.COPY && hasRows) {
      addCopyLine(text, from, to, checksum, line);
    } else if (!hasRows || (isBlank(text, from, to) && !keepsBlank(to - from))) {
      blankRows +=
          fields == 1 || (fields > 1 && !new String(text, from, to - from, UTF_8).isBlank())
              ? 1
              : 0;
    } else {
      add(text, from, to, checksum, line, headerFault(text, from, to));
    }
  }

  @Override
  public void oversized(long bytes, long line) {
    add(
        new byte[0],
        0,
        0,
        Long.hashCode(bytes),
        line,
        "its "
            + bytes
            + " bytes are more than --max-line-bytes allows ("
            + rules.maxRecordBytes()
            + ")"
            + (rules.format() == FileFormat.JSON
                ? "; raise that limit, and the heap to eight times as much. If it is an object around a list of rows, you can instead load the list alone: an array may have any size"
                : ""));
  }

  void finish(Consumer<String> notes) {
    if (rules.skipLast() == null && !held.isEmpty()) {
      String fault =
          "it looks like a row of totals, or lies below one; give --skip-last "
              + held.size()
              + " to skip the end of the file from there, or --skip-last 0 to load it";
      held.forEach(record -> record.release(fault));
    }
    if (blankRows > 0) {
      notes.accept(
          "skipped "
              + blankRows
              + " rows with nothing in them; --keep-blank-rows loads them as nulls");
    }
  }

  /**
   * Here a line of only delimiters is a row of empty strings, and so is an empty line of a single
   * column.
   */
  private void addCopyLine(byte[] text, int from, int to, int checksum, long line) {
    if (CopySyntax.isEndMarker(text, from, to)) {
      hasEnded = true;
    } else if (from < to || (fields == 1 && !hasEnded)) {
      String fault =
          hasEnded ? "it follows the line \\. that ends the data" : headerFault(text, from, to);
      add(text, from, to, checksum, line, fault);
    }
  }

  private void add(byte[] text, int from, int to, int checksum, long line, @Nullable String fault) {
    int holds =
        hasNotes
            ? 0
            : rules.skipLast() != null
                ? skipLast
                : Math.max(footerSoFar(), mayBeTotals(text, from, to) ? 1 : 0);
    if (holds == 0 && held.isEmpty()) {
      records.add(text, from, to, checksum, line, fault);
      return;
    }
    held.add(other -> records.add(text, from, to, checksum, line, other != null ? other : fault));
    while (held.size() > holds) {
      held.remove().release(null);
    }
  }

  /** How many records to hold with the next, if those that are held start with totals. */
  private int footerSoFar() {
    return held.isEmpty() || held.size() == LONGEST_FOOTER ? 0 : held.size() + 1;
  }

  private void follow(String note) {
    RecordLayout.Layout layout = RejectsFormat.layoutIn(note);
    if (layout == null) {
      return;
    }
    if (!layout.format().equals(rules.format().word())) {
      throw new FatalException(
          name
              + " holds rejected rows as "
              + layout.format()
              + ". Give --format "
              + layout.format()
              + ".");
    }
    if (rules.format() != FileFormat.JSON) {
      TextSyntax dialect = rules.heading().dialects().get(0).withDelimiter(layout.delimiter());
      if (layout.trims() && dialect instanceof CsvSyntax delimited) {
        dialect = delimited.trimming();
      }
      List<String> names = layout.fields().isEmpty() ? table.writable() : layout.fields();
      boolean doubts =
          layout.delimiter().equals(";") && !rules.heading().has(HeadingRules.Choice.NUMBER_STYLE);
      expect(
          new Heading(dialect, names, "", 0, doubts ? table.numbersAmong(names) : List.of()),
          () -> "");
    }
  }

  private boolean keepsBlank(int length) {
    return rules.keepsBlankRows() && (fields == 1 || (fields > 1 && length >= fields - 1));
  }

  private boolean isBlank(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isFiller[text[at] & 0xFF]) {
      at++;
    }
    return at == to;
  }

  private @Nullable String headerFault(byte[] text, int from, int to) {
    return isHeader(text, from, to) ? "it repeats the header" : null;
  }

  /** Files that were joined may each bring their byte-order mark. */
  private boolean isHeader(byte[] text, int from, int to) {
    int start = to - from == header.length + 3 && text[from] == (byte) 0xEF ? from + 3 : from;
    return to - start == header.length
        && header.length > 0
        && Arrays.equals(text, start, to, header, 0, header.length);
  }

  private boolean mayBeTotals(byte[] text, int record, int to) {
    int from = record;
    while (from < to && (isFiller[text[from] & 0xFF] || text[from] == '"')) {
      from++;
    }
    if (header.length == 0 || to - from < 4 || rules.format() == FileFormat.COPY) {
      return false;
    }
    // The first three letters, in lower case, spare nearly every row the pattern.
    int start =
        (text[from] << 16 | (text[from + 1] & 0xFF) << 8 | (text[from + 2] & 0xFF)) | 0x202020;
    return (start == ('t' << 16 | 'o' << 8 | 't')
            || start == ('s' << 16 | 'u' << 8 | 'm')
            || start == ('g' << 16 | 'r' << 8 | 'a'))
        && TOTALS.matcher(new String(text, from, to - from, ISO_8859_1)).matches();
  }
}
