package io.penstock.stores.iceberg.table;

import io.penstock.spi.failure.FatalException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One entry of {@code iceberg.partition.by}.
 *
 * @param width the buckets or the width to truncate to, and otherwise 0
 */
public record PartitionTerm(String transform, String column, int width) {
  private static final Pattern OF_TIME =
      Pattern.compile("(?i)(year|month|day|hour)s?\\s*\\((.+)\\)");
  private static final Pattern WIDTH_FIRST =
      Pattern.compile(
          "(?i)(?<name>bucket|truncate)\\s*\\(\\s*(?<width>[1-9]\\d{0,8})\\s*,(?<column>.+)\\)");
  private static final Pattern WIDTH_LAST =
      Pattern.compile(
          "(?i)(?<name>bucket|truncate)\\s*\\((?<column>.+),\\s*(?<width>[1-9]\\d{0,8})\\s*\\)");
  private static final Pattern COMMA_OUTSIDE_PARENTHESES = Pattern.compile(",(?![^()]*\\))");

  static List<PartitionTerm> parseAll(String text) {
    return text.isBlank()
        ? List.of()
        : Stream.of(COMMA_OUTSIDE_PARENTHESES.split(text, -1))
            .map(term -> parse(term.strip()))
            .toList();
  }

  /** Spark puts the width first, and Trino and Apache's sink put it last. */
  private static PartitionTerm parse(String term) {
    Matcher time = OF_TIME.matcher(term);
    if (time.matches()) {
      return new PartitionTerm(time.group(1).toLowerCase(Locale.ROOT), time.group(2).strip(), 0);
    }
    for (Pattern pattern : List.of(WIDTH_FIRST, WIDTH_LAST)) {
      Matcher sized = pattern.matcher(term);
      if (sized.matches()) {
        return new PartitionTerm(
            sized.group("name").toLowerCase(Locale.ROOT),
            sized.group("column").strip(),
            Integer.parseInt(sized.group("width")));
      }
    }
    if (term.isEmpty() || term.contains("(") || term.contains(")")) {
      throw FatalException.ofSetting(
          NewTableSettings.PARTITION_BY,
          "\""
              + term
              + "\" is not a partition field. Write column, year(column), month(column), day(column), hour(column), bucket(16, column) or truncate(4, column).");
    }
    return new PartitionTerm("identity", term, 0);
  }
}
