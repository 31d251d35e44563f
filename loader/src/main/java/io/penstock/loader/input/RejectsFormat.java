package io.penstock.loader.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.engine.job.Message;
import io.penstock.spi.offset.SourceId;
import io.penstock.storage.source.Digest;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The notes in a rejects file. Each is a line; all other lines are the rejected records. */
public final class RejectsFormat {
  public static final String FIRST_LINE = "#penstock rejects 1";

  private static final String NOTE = "#penstock ";
  private static final byte[] NOTE_BYTES = NOTE.getBytes(UTF_8);
  private static final Pattern LAYOUT =
      Pattern.compile(
          NOTE + "layout format=(\\w+) delimiter=(\\S*) trim=(true|false) fields=(\\S*)\\s*");
  private static final Pattern ENTRY = Pattern.compile("(?s)" + NOTE + ".* \\[(\\w+):(\\d+)]\\s*");

  /** Which record a note is about. */
  public record Mark(String source, long offset) {
    private static final String DRY = "dry";

    /** Stands for a source as one table's load reads it, or as a dry run does. */
    public static String of(SourceId source, String load, boolean isDryRun) {
      return (isDryRun ? DRY : "") + Digest.of(load + "\n" + source);
    }

    public boolean isOfDryRun() {
      return source.startsWith(DRY);
    }
  }

  private RejectsFormat() {}

  static boolean isFirstLine(String line) {
    return line.strip().equals(FIRST_LINE);
  }

  public static boolean isNote(byte[] text, int from, int to) {
    return Arrays.equals(
        text, from, Math.min(to, from + NOTE_BYTES.length), NOTE_BYTES, 0, NOTE_BYTES.length);
  }

  public static String noteOf(RecordLayout.Layout layout) {
    return NOTE
        + "layout format=%s delimiter=%s trim=%s fields=%s"
            .formatted(
                layout.format(),
                encode(layout.delimiter()),
                layout.trims(),
                layout.fields().stream()
                    .map(RejectsFormat::encode)
                    .collect(Collectors.joining(",")));
  }

  /**
   * The note must stay one record, so it has no line break and no quote that might open a field.
   */
  public static String noteOf(Message record, String reason, String quote, String source) {
    String text = withoutControls(record.place() + ": " + reason);
    return NOTE
        + (quote.isEmpty() ? text : text.replace(quote, quote.equals("'") ? "`" : "'"))
        + " ["
        + source
        + ":"
        + record.offset()
        + "]";
  }

  public static RecordLayout.@Nullable Layout layoutIn(String note) {
    Matcher parts = LAYOUT.matcher(note);
    if (!parts.matches()) {
      return null;
    }
    List<String> fields =
        Stream.of(parts.group(4).split(",", -1))
            .dropWhile(String::isEmpty)
            .map(field -> URLDecoder.decode(field, UTF_8))
            .toList();
    return new RecordLayout.Layout(
        parts.group(1),
        fields,
        URLDecoder.decode(parts.group(2), UTF_8),
        Boolean.parseBoolean(parts.group(3)));
  }

  public static @Nullable Mark markIn(String note) {
    Matcher parts = ENTRY.matcher(note);
    return parts.matches() ? new Mark(parts.group(1), Long.parseLong(parts.group(2))) : null;
  }

  private static String withoutControls(String text) {
    char[] characters = text.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      characters[i] = Character.isISOControl(characters[i]) ? ' ' : characters[i];
    }
    return new String(characters);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
