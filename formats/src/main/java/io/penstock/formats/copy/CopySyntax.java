package io.penstock.formats.copy;

import io.penstock.spi.format.Format;
import io.penstock.spi.format.schema.NullMarkers;
import io.penstock.spi.row.Value;
import java.util.ArrayList;
import java.util.List;

/** How the text of {@code COPY} or {@code INTO OUTFILE} is written. */
public record CopySyntax(char delimiter, NullMarkers nulls, CopyDialect dialect) {
  public CopySyntax withDelimiter(char other) {
    return new CopySyntax(other, nulls, dialect);
  }

  /** The format of lines that have these fields. */
  public Format naming(List<String> fields) {
    return tableColumns -> new CopyReader(this, fields);
  }

  /**
   * The fields of the first line of some text, with the empty string for a null.
   *
   * @throws io.penstock.spi.failure.BadRowException if an escape cannot be read
   */
  public List<String> fieldsOf(byte[] utf8, int from, int to) {
    CopyScanner scanner = new CopyScanner(this);
    scanner.reset(utf8, from, to);
    List<String> fields = new ArrayList<>();
    Value field = new Value();
    for (boolean more = true; more; ) {
      more = scanner.readField(field);
      fields.add(field.isMissing() ? "" : field.asString());
    }
    return fields;
  }

  /**
   * MySQL leaves a carriage return in a value as it is, so one is part of a line end only if every
   * line has it.
   */
  public boolean endsLinesInCrLf(byte[] text, int from, int to) {
    boolean found = false;
    for (int at = from; at < to && dialect != CopyDialect.MYSQL; at++) {
      if (text[at] == '\n') {
        if (at == from || text[at - 1] != '\r') {
          return false;
        }
        found = true;
      }
    }
    return found;
  }

  /** Whether the line is {@code \.}, with which PostgreSQL ends the data. */
  public static boolean isEndMarker(byte[] text, int from, int to) {
    return to - from == 2 && text[from] == '\\' && text[from + 1] == '.';
  }
}
