package io.penstock.cli.load.run;

import io.penstock.cli.load.heading.ColumnNames;
import io.penstock.core.failure.BadRowException;
import io.penstock.core.failure.Reason;
import io.penstock.core.format.Format;
import io.penstock.core.format.RecentlyUsed;
import io.penstock.core.format.RowReader;
import io.penstock.core.row.Row;
import io.penstock.core.row.Shape;
import io.penstock.core.row.Value;
import io.penstock.core.row.ValueKind;
import io.penstock.core.type.TypeKind;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rejects text that an inferred type would alter, though a declared one may take it: a code such as
 * 01234 in a column of numbers, or a time with an offset among times without.
 *
 * @param declared the columns whose types the user has chosen
 */
record InferredColumns(Format plain, ColumnNames table, Set<String> declared) implements Format {
  /** Whether a column of this kind would keep what the text says, if it can read it at all. */
  static boolean keeps(TypeKind kind, Value text) {
    return switch (kind) {
      case INT, DECIMAL, FLOAT64 -> !isCode(text);
      case BOOLEAN ->
          text.asString().equalsIgnoreCase("true") || text.asString().equalsIgnoreCase("false");
      case TIMESTAMP -> !hasOffset(text);
      case INSTANT -> hasOffset(text);
      default -> true;
    };
  }

  @Override
  public RowReader reader(List<String> columns) {
    RowReader reader = plain.reader(columns);
    Map<Shape, TypeKind[]> kinds = new RecentlyUsed<>();
    return (payload, rows) ->
        reader.read(
            payload,
            row -> {
              check(row, kinds.computeIfAbsent(row.shape(), this::kindsOf));
              rows.accept(row);
            });
  }

  @Override
  public RowReader scalarReader() {
    return plain.scalarReader();
  }

  private TypeKind[] kindsOf(Shape shape) {
    return shape.names().stream()
        .map(
            name ->
                shape.isDeclared() || declared.stream().anyMatch(name::equalsIgnoreCase)
                    ? null
                    : table.find(name))
        .map(column -> column == null ? TypeKind.TEXT : column.type().kind())
        .toArray(TypeKind[]::new);
  }

  private static void check(Row row, TypeKind[] kinds) {
    for (int i = 0; i < kinds.length; i++) {
      if (row.value(i).kind() == ValueKind.TEXT && !keeps(kinds[i], row.value(i))) {
        String name = row.shape().names().get(i);
        throw new BadRowException(
            name,
            Reason.plain(
                "the type that --create has inferred would alter this value; make the table anew with --set column."
                    + name
                    + ".type=text, or leave --create out to convert it"));
      }
    }
  }

  /** A leading zero or plus belongs to a postcode or a telephone number, and 12E3 to a part. */
  private static boolean isCode(Value text) {
    byte[] bytes = text.bytes();
    int end = text.offset() + text.length();
    int first =
        text.length() > 0 && bytes[text.offset()] == '-' ? text.offset() + 1 : text.offset();
    int at = first;
    while (at < end && isDigit(bytes[at])) {
      at++;
    }
    return (first < end && (bytes[first] == '+' || bytes[first] == ' '))
        || (at - first > 1 && bytes[first] == '0')
        || (at + 1 < end && (bytes[at] | 0x20) == 'e' && isDigit(bytes[at + 1]));
  }

  /** Whether a sign, a Z, UTC or GMT follows the time of day. */
  private static boolean hasOffset(Value text) {
    boolean inTime = false;
    for (int at = text.offset(); at < text.offset() + text.length(); at++) {
      byte next = text.bytes()[at];
      if (inTime && !isDigit(next) && "+-ZzUuGg".indexOf(next) >= 0) {
        return true;
      }
      inTime |= next == ':';
    }
    return false;
  }

  private static boolean isDigit(byte next) {
    return next >= '0' && next <= '9';
  }
}
