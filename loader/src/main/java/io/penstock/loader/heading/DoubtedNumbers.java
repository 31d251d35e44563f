package io.penstock.loader.heading;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.row.Value;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Rejects numbers such as 1.234. Spreadsheets put semicolons between fields where the comma marks
 * fractions, and there the point marks thousands.
 */
record DoubtedNumbers(Format plain, List<Integer> fields) implements Format {
  static final Pattern AMBIGUOUS = Pattern.compile(" *[-+]?[1-9]\\d{0,2}\\.\\d{3} *");

  private static final int LONGEST = 12;

  @Override
  public RowReader reader(List<String> columns) {
    RowReader reader = plain.reader(columns);
    int[] doubted = fields.stream().mapToInt(Integer::intValue).toArray();
    return (payload, rows) ->
        reader.read(
            payload,
            row -> {
              for (int field : doubted) {
                if (isAmbiguous(row.value(field))) {
                  throw new BadRowException(
                      row.shape().names().get(field),
                      Reason.of(
                          "\"%s\" is ambiguous in a file with semicolons, where the point often marks thousands; give --number-style 1.234,5 if it does, or else --number-style 1234.5",
                          row.value(field).asString()));
                }
              }
              rows.accept(row);
            });
  }

  private static boolean isAmbiguous(Value value) {
    if (value.isMissing() || value.length() > LONGEST) {
      return false;
    }
    for (int i = 0; i < value.length(); i++) {
      if (value.bytes()[value.offset() + i] == '.') {
        return AMBIGUOUS.matcher(value.asString()).matches();
      }
    }
    return false;
  }
}
