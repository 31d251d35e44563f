package io.penstock.engine.convert.time;

import io.penstock.engine.convert.Conversions;
import io.penstock.engine.convert.Rejections;
import io.penstock.engine.convert.number.NumberText;
import io.penstock.engine.convert.number.Numbers;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import java.math.BigDecimal;

/** Reads bare numbers for one column of dates or times. */
public final class TimeCounts {
  private final NumberText text = new NumberText();
  private final String column;
  private final CountUnit unit;
  private final Numbers numbers;

  public TimeCounts(String column, CountUnit unit) {
    this.column = column;
    this.unit = unit;
    numbers = new Numbers(column, null);
  }

  CountUnit unit() {
    return unit;
  }

  /**
   * Makes a number, or text that spells one, a DECIMAL or BIG_DECIMAL, and tells whether it was
   * one. It is rejected if its unit is not set.
   */
  boolean read(Value value) {
    boolean number =
        switch (value.kind()) {
          case LONG, DECIMAL, BIG_DECIMAL, NUMBER -> true;
          case FLOAT, DOUBLE -> Double.isFinite(value.asDouble());
          case TEXT -> text.scan(value);
          default -> false;
        };
    if (!number) {
      return false;
    }
    if (unit == CountUnit.NONE) {
      throw Rejections.of(
          value,
          Reason.plain(
              "is a bare number, whose unit cannot be guessed; set "
                  + Conversions.TIME_UNIT
                  + " or "
                  + Settings.columnKey(column, Conversions.TIME_UNIT)
                  + " to days, seconds, millis, micros or nanos; for 20240301 or a spreadsheet's serial number, set "
                  + Conversions.DATE_STYLE));
    }
    numbers.makeExact(value);
    return true;
  }

  /** The nanoseconds in a number that {@link #read} has taken. */
  BigDecimal nanos(Value count) {
    return count.asBigDecimal().multiply(BigDecimal.valueOf(unit.nanos));
  }
}
