package io.penstock.stores.mariadb;

import io.penstock.spi.store.Column;
import io.penstock.spi.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns an inferred column into text. MODIFY would write true as 1 and pad decimals, and DDL has no
 * transactions. So the text is computed in a generated column, which stays right while others write
 * or after a crash, and a second statement puts that in the old one's place.
 */
final class WideningToText {
  private static final String SPARE = "penstock_widened";
  private static final String TEXT = " LONGTEXT CHARACTER SET utf8mb4";

  private WideningToText() {}

  static List<String> statements(MariaDbTable table, int index) {
    String alter = "ALTER TABLE " + table.quotedName();
    String column = table.quotedColumn(index);
    DataType type = table.columns().get(index).type();
    String trimmed = "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM CAST(" + column + " AS CHAR)))";
    String text =
        switch (type.kind()) {
          case DECIMAL, TIME -> trimmed;
          case TIMESTAMP -> "REPLACE(" + trimmed + ", ' ', 'T')";
          case INSTANT -> "CONCAT(REPLACE(" + trimmed + ", ' ', 'T'), 'Z')";
          default -> type.takesBooleans() ? "ELT(" + column + " + 1, 'false', 'true')" : null;
        };
    if (text == null) {
      return List.of(alter + " MODIFY " + column + TEXT);
    }
    List<String> statements = new ArrayList<>();
    if (table.columns().stream().map(Column::name).anyMatch(SPARE::equals)) {
      statements.add(alter + " DROP " + SPARE);
    }
    statements.add(alter + " ADD " + SPARE + TEXT + " AS (" + text + ") STORED AFTER " + column);
    statements.add(alter + " DROP " + column + ", CHANGE " + SPARE + " " + column + TEXT);
    return statements;
  }
}
