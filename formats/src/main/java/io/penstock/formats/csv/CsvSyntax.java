package io.penstock.formats.csv;

import io.penstock.spi.format.Format;
import io.penstock.spi.format.schema.NullMarkers;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * How fields are written.
 *
 * @param quote an ASCII character, or {@link #NONE}
 * @param escape likewise
 * @param trims whether spaces around a field, and outside its quotes, are padding
 * @param lax whether a line may lack fields, end in spare empty ones, or have text after a quote
 * @param comment what starts a line that is skipped; empty for none
 * @param refusesCopyNull whether an unquoted {@code \N} is taken as a sign of another format
 */
public record CsvSyntax(
    String delimiter,
    int quote,
    int escape,
    NullMarkers nulls,
    boolean trims,
    boolean lax,
    String comment,
    boolean refusesCopyNull) {
  /** Equal to no byte. */
  public static final int NONE = Integer.MIN_VALUE;

  public static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");

  /** Strict text with no comments, in which an empty field is null. */
  public CsvSyntax(String delimiter, int quote, int escape) {
    this(delimiter, quote, escape, NullMarkers.EMPTY, false, false, "", false);
  }

  public CsvSyntax withDelimiter(String other) {
    return new CsvSyntax(other, quote, escape, nulls, trims, lax, comment, refusesCopyNull);
  }

  public CsvSyntax trimming() {
    return new CsvSyntax(delimiter, quote, escape, nulls, true, lax, comment, refusesCopyNull);
  }

  /**
   * The format of lines that have these fields, and no header. Empty names at the end stand for
   * fields that must be empty, or absent.
   */
  public Format naming(List<String> fields) {
    List<String> named = fields.stream().takeWhile(name -> !name.isEmpty()).toList();
    return tableColumns -> new CsvReader(this, named, false, fields.size() - named.size());
  }

  /**
   * The fields of the first line of some text, with the empty string for a null.
   *
   * @throws io.penstock.spi.failure.BadRowException if its quotes are amiss
   */
  public List<String> fieldsOf(byte[] utf8, int from, int to) {
    CsvScanner scanner = new CsvScanner(this);
    scanner.reset(utf8, from, to);
    List<String> fields = new ArrayList<>();
    Value field = new Value();
    for (boolean more = true; more; ) {
      if (fields.size() == Shape.MAX_FIELDS) {
        throw Shape.tooWide();
      }
      more = scanner.readField(field);
      fields.add(field.isMissing() ? "" : field.asString());
    }
    return fields;
  }
}
