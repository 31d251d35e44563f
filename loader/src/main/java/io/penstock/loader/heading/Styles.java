package io.penstock.loader.heading;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Tells from the values of some columns which {@code --date-style} and {@code --number-style} would
 * read them.
 */
final class Styles {
  private static final int MONTHS = 12;
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d$)(?:[ ,T].*)?");
  private static final Pattern DIGITS_AS_DATE = Pattern.compile("(\\d{8})|\\d{5}(?:\\.\\d+)?");
  private static final Pattern PLAIN =
      Pattern.compile("[-+]?\\d*+(?:\\.\\d*+)?(?:[eE][-+]?\\d++)?");

  /**
   * Those with the same decimal mark read the same number, so the first that fits stands for the
   * others.
   */
  private static final List<NumberStyle> NUMBER_STYLES =
      List.of(
          new NumberStyle("1.234,5", "\\.", ','),
          new NumberStyle("'1 234,5'", "[ \u00A0\u202F]", ','),
          new NumberStyle("1,234.5", ",", '.'),
          new NumberStyle("'1 234.5'", "[ \u00A0\u202F]", '.'),
          new NumberStyle("\"1'234.5\"", "['\u2019]", '.'));

  private record NumberStyle(String example, Pattern spelling, char mark) {
    NumberStyle(String example, String thousands, char mark) {
      this(
          example,
          Pattern.compile(
              "[-+(\u2212]?(?:[1-9]\\d{0,2}(?:"
                  + thousands
                  + "\\d{3})++|\\d++)(?:["
                  + mark
                  + "]\\d++)?[-)]?"),
          mark);
    }

    boolean reads(Cell cell) {
      return spelling.matcher(cell.value()).matches();
    }
  }

  private record Cell(String column, String value) {
    String callsFor(String flag) {
      return "%s (for \"%s\" in column \"%s\")".formatted(flag, value, column);
    }
  }

  private Styles() {}

  /** In a new table, a column counts only if all its values look like dates. */
  static Optional<String> forDates(Map<String, List<String>> columns, boolean areNew) {
    List<Cell> dates =
        cells(columns, areNew, cell -> DAY_AND_MONTH.matcher(cell.value()).matches());
    if (dates.isEmpty()) {
      return areNew
          ? Optional.empty()
          : cells(columns, false, cell -> DIGITS_AS_DATE.matcher(cell.value()).matches()).stream()
              .findFirst()
              .map(
                  cell ->
                      cell.callsFor(
                          "--date-style "
                              + (cell.value().matches("\\d{8}") ? "yyyyMMdd" : "spreadsheet")));
    }
    Optional<Cell> dayFirst =
        dates.stream().filter(cell -> Integer.parseInt(partOf(cell, 1)) > MONTHS).findFirst();
    Optional<Cell> monthFirst =
        dates.stream().filter(cell -> Integer.parseInt(partOf(cell, 3)) > MONTHS).findFirst();
    Cell shown = dayFirst.or(() -> monthFirst).orElse(dates.get(0));
    boolean hasCentury = partOf(shown, 4).length() == 4;
    String dmy = hasCentury ? "dmy" : String.join(partOf(shown, 2), "d", "M", "yy");
    String mdy = hasCentury ? "mdy" : String.join(partOf(shown, 2), "M", "d", "yy");
    return Optional.of(
        shown.callsFor(
            "--date-style "
                + (dayFirst.isPresent() == monthFirst.isPresent()
                    ? dmy + " or " + mdy
                    : dayFirst.isPresent() ? dmy : mdy)));
  }

  /** The same for numbers. */
  static Optional<String> forNumbers(Map<String, List<String>> columns, boolean areNew) {
    List<Cell> numbers =
        cells(columns, areNew, cell -> NUMBER_STYLES.stream().anyMatch(style -> style.reads(cell)));
    Map<Character, String> fitting = new LinkedHashMap<>();
    for (NumberStyle style : NUMBER_STYLES) {
      if (numbers.stream().allMatch(style::reads)) {
        fitting.putIfAbsent(style.mark(), style.example());
      }
    }
    return numbers.stream()
        .filter(cell -> !fitting.isEmpty() && !PLAIN.matcher(cell.value()).matches())
        .findFirst()
        .map(cell -> cell.callsFor("--number-style " + String.join(" or ", fitting.values())));
  }

  private static List<Cell> cells(
      Map<String, List<String>> columns, boolean wholeColumnsOnly, Predicate<Cell> isWanted) {
    List<Cell> cells = new ArrayList<>();
    columns.forEach(
        (column, values) -> {
          List<Cell> wanted =
              values.stream().map(value -> new Cell(column, value)).filter(isWanted).toList();
          if (!wholeColumnsOnly || wanted.size() == values.size()) {
            cells.addAll(wanted);
          }
        });
    return cells;
  }

  private static String partOf(Cell date, int group) {
    return DAY_AND_MONTH.matcher(date.value()).replaceFirst("$" + group);
  }
}
