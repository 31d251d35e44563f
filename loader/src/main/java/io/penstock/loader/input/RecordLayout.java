package io.penstock.loader.input;

import io.penstock.spi.format.Format;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How some records are read, and how a rejected one is written down.
 *
 * @param format null for the one that the settings name
 * @param layout what a rejects file says of such records, so that they can be loaded from there
 * @param verbatim whether they are text to be written as it is, or else rows to write as JSON
 * @param advice gives the flags that their file needs, or else an empty text
 */
public record RecordLayout(
    @Nullable Format format, Layout layout, boolean verbatim, Supplier<String> advice) {
  public RecordLayout(@Nullable Format format, Layout layout, boolean verbatim) {
    this(format, layout, verbatim, () -> "");
  }

  /**
   * What a header would tell.
   *
   * @param fields empty if the records name their own, or the table does
   * @param delimiter empty unless the text is delimited
   */
  public record Layout(String format, List<String> fields, String delimiter, boolean trims) {
    public static final Layout JSON = new Layout("json", List.of(), "", false);
  }
}
