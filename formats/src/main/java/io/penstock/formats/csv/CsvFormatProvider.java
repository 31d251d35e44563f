package io.penstock.formats.csv;

import io.penstock.formats.text.TextSyntax;
import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.FormatProvider;
import io.penstock.spi.format.schema.NullMarkers;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;

/** Delimited text, one or many lines a message. */
public final class CsvFormatProvider implements FormatProvider {
  static final String NAME = "csv";
  public static final String DELIMITER = "csv.delimiter";

  private static final String QUOTE = "csv.quote";
  private static final String ESCAPE = "csv.escape";
  public static final String NULL = "csv.null";
  public static final String COMMENT = "csv.comment";
  private static final String COLUMNS = "csv.columns";
  private static final String HEADER = "csv.header";
  private static final String TRIM = "csv.trim";
  private static final String LAX = "csv.lax";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void define(ConfigDef definition) {
    defineSyntax(definition)
        .add(
            COLUMNS,
            ConfigDef.Type.LIST,
            "",
            "The names of the fields, in order. By default they come from the header, or else from the table's columns.")
        .add(
            HEADER,
            ConfigDef.Type.BOOLEAN,
            false,
            "Whether each message starts with a header line.")
        .add(
            COMMENT,
            ConfigDef.Type.STRING,
            "",
            "Lines that start with this text, such as `#`, are skipped. If empty, no line is a comment.")
        .add(
            TRIM,
            ConfigDef.Type.BOOLEAN,
            false,
            "Whether to remove the spaces around each field. Spaces inside quotes are kept.")
        .add(
            LAX,
            ConfigDef.Type.BOOLEAN,
            false,
            "Whether to accept untidy lines. Missing fields become null, extra empty fields are ignored, and a field with text after its closing quote is kept as written.");
  }

  static SettingGroup defineSyntax(ConfigDef definition) {
    return new SettingGroup(definition, "CSV")
        .add(
            DELIMITER,
            ConfigDef.Type.STRING,
            ",",
            "The text that separates fields. Write a tab as `\\t`.")
        .add(
            QUOTE,
            ConfigDef.Type.STRING,
            "\"",
            "The character that quotes a field. Leave it empty if fields are never quoted.")
        .add(
            ESCAPE,
            ConfigDef.Type.STRING,
            "",
            "The character that escapes a quote, or itself, inside a quoted field. A doubled quote is always read as one quote.")
        .add(
            NULL,
            ConfigDef.Type.STRING,
            "",
            "The unquoted text that means null. Separate several markers with commas, as in `NA,NULL`, and write a comma inside a marker as `\\,`. An export writes the first marker.");
  }

  @Override
  public Format open(Settings settings) {
    CsvSyntax syntax = readingSyntax(settings);
    if (!settings.getBoolean(HEADER)) {
      return syntax.namedBy(settings, COLUMNS, " or " + HEADER);
    }
    List<String> named = TextSyntax.namesIn(settings, COLUMNS);
    return tableColumns -> new CsvReader(syntax, named, true, 0);
  }

  /** Checks the settings that reading follows. */
  public static CsvSyntax readingSyntax(Settings settings) {
    CsvSyntax plain = syntax(settings);
    boolean trims = settings.getBoolean(TRIM);
    if (trims && plain.delimiter().startsWith(" ")) {
      throw FatalException.ofSetting(TRIM, "Spaces cannot be both padding and the delimiter.");
    }
    String comment = settings.getString(COMMENT);
    if (!comment.matches("\\p{Graph}{0,8}") || comment.indexOf(plain.quote()) >= 0) {
      throw FatalException.ofSetting(
          COMMENT, COMMENT + " takes up to 8 ASCII characters, with no space or quote among them.");
    }
    return new CsvSyntax(
        plain.delimiter(),
        plain.quote(),
        plain.escape(),
        plain.nulls(),
        trims,
        settings.getBoolean(LAX),
        comment,
        !settings.isGiven(NULL));
  }

  static CsvSyntax syntax(Settings settings) {
    String delimiter = delimiter(settings, DELIMITER);
    int quote = character(settings, QUOTE);
    if (delimiter.isEmpty()
        || delimiter.chars().anyMatch(c -> c == quote || CsvGrammar.isLineEnd(c))) {
      throw FatalException.ofSetting(
          DELIMITER,
          DELIMITER + " must not be empty, or hold the quote or a line end. Write a tab as \\t.");
    }
    NullMarkers nulls = NullMarkers.parse(settings.getString(NULL));
    if (nulls.texts().stream()
        .anyMatch(
            marker ->
                marker.contains(delimiter)
                    || marker.chars().anyMatch(c -> c == quote || CsvGrammar.isLineEnd(c)))) {
      throw FatalException.ofSetting(
          NULL, NULL + " must not hold the delimiter, the quote or a line end.");
    }
    return new CsvSyntax(
        delimiter, quote, character(settings, ESCAPE), nulls, false, false, "", false);
  }

  /**
   * Reads a delimiter as it was given: parsed settings are trimmed, which would lose a tab or a
   * space.
   */
  public static String delimiter(Settings settings, String key) {
    String given = String.valueOf(settings.originals().getOrDefault(key, settings.getString(key)));
    return (given.isBlank() ? given : given.trim()).replace("\\t", "\t");
  }

  private static int character(Settings settings, String key) {
    String text = settings.getString(key);
    if (!text.matches("\\p{Punct}?")) {
      throw FatalException.ofSetting(key, key + " must be one ASCII punctuation mark, or empty.");
    }
    return text.isEmpty() ? CsvSyntax.NONE : text.charAt(0);
  }
}
