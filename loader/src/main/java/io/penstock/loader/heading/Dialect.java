package io.penstock.loader.heading;

import io.penstock.formats.copy.CopySyntax;
import io.penstock.formats.csv.CsvSyntax;
import io.penstock.formats.fixed.FixedLayout;
import io.penstock.loader.split.Grammar;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.schema.NullMarkers;
import java.util.List;

/** How a line is cut into fields. */
public sealed interface Dialect {
  /**
   * The fields of the record that starts here, with empty text for nulls; none if it is malformed.
   */
  List<String> fieldsOf(byte[] text, int from, int to);

  Format naming(List<String> fields);

  NullMarkers nulls();

  default Grammar grammar() {
    return Grammar.LINES;
  }

  /** Delimited text. */
  record Delimited(CsvSyntax syntax) implements Dialect {
    @Override
    public List<String> fieldsOf(byte[] text, int from, int to) {
      try {
        // Padding must not hide the quotes of a header.
        return (syntax.delimiter().startsWith(" ") ? syntax : syntax.trimming())
            .fieldsOf(text, from, to);
      } catch (BadRowException e) {
        return List.of();
      }
    }

    @Override
    public Format naming(List<String> fields) {
      return syntax.naming(fields);
    }

    @Override
    public Grammar grammar() {
      return new Grammar(syntax);
    }

    @Override
    public NullMarkers nulls() {
      return syntax.nulls();
    }
  }

  /**
   * The text of {@code COPY}. Its grammar serves only to look at a sample, since it knows no
   * escaped line ends.
   */
  record Copy(CopySyntax syntax) implements Dialect {
    @Override
    public List<String> fieldsOf(byte[] text, int from, int to) {
      try {
        return syntax.fieldsOf(text, from, to);
      } catch (BadRowException e) {
        return List.of();
      }
    }

    @Override
    public Format naming(List<String> fields) {
      return syntax.naming(fields);
    }

    @Override
    public NullMarkers nulls() {
      return syntax.nulls();
    }
  }

  /** Text in fixed widths. */
  record Fixed(FixedLayout layout) implements Dialect {
    @Override
    public List<String> fieldsOf(byte[] text, int from, int to) {
      int end = from;
      while (end < to && text[end] != '\n' && text[end] != '\r') {
        end++;
      }
      return layout.fieldsOf(text, from, end);
    }

    @Override
    public Format naming(List<String> fields) {
      return layout.naming(fields);
    }

    @Override
    public NullMarkers nulls() {
      return layout.nulls();
    }
  }
}
