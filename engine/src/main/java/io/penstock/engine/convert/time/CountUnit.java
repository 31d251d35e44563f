package io.penstock.engine.convert.time;

/** What a bare number counts in a column of dates or times. */
public enum CountUnit {
  NONE(0),
  DAYS(TimeConversion.NANOS_PER_DAY),
  SECONDS(1_000_000_000),
  MILLIS(1_000_000),
  MICROS(1_000),
  NANOS(1);

  final long nanos;

  CountUnit(long nanos) {
    this.nanos = nanos;
  }
}
