package io.penstock.loader.heading;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells numbers that name columns from numbers that fill them. */
final class Labels {
  private static final Predicate<String> YEAR = Pattern.compile("(19|20)\\d\\d").asMatchPredicate();

  /** Many a file of pairs starts with the row 0,1. */
  private static final int FEWEST_COUNTED = 3;

  private Labels() {}

  /** As a data frame does, whose columns have no names. */
  static boolean countColumns(List<String> fields) {
    return fields.size() >= FEWEST_COUNTED
        && IntStream.range(0, fields.size())
            .allMatch(i -> fields.get(i).equals(Integer.toString(i)));
  }

  static boolean areYears(List<String> fields, List<Integer> positions) {
    return positions.stream().map(fields::get).allMatch(YEAR);
  }

  static boolean holdsFewYears(int column, List<List<String>> rows) {
    List<String> filled =
        rows.stream()
            .filter(row -> column < row.size())
            .map(row -> row.get(column))
            .filter(text -> !text.isEmpty())
            .toList();
    return filled.stream().filter(YEAR).count() * 2 < filled.size();
  }
}
