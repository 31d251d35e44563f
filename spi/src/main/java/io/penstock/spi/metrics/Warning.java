package io.penstock.spi.metrics;

import io.penstock.spi.store.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Something that a record's load changed or skipped. Equal warnings are counted each time and
 * logged once, so the text says one thing and holds no value of the record.
 *
 * @param column null if it is about the whole record
 * @param text a clause such as "a number was rounded", with the remedy after a semicolon
 */
public record Warning(TableName table, @Nullable String column, String text) {
  /** The warning, given the place of a record that earned it. */
  public String describe(String place) {
    return "%s, table %s%s: %s"
        .formatted(place, table, column == null ? "" : ", column \"" + column + "\"", text);
  }
}
