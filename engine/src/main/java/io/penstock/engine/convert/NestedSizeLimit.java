package io.penstock.engine.convert;

import io.penstock.spi.row.Value;

/**
 * Bounds what the members of one list or map become as they are converted: each may be a short text
 * that spells a long list, or an exponent that spells thousands of digits.
 */
final class NestedSizeLimit {
  /** So many digits count as one more value. */
  private static final int DIGITS_A_VALUE = 40;

  private long values;

  void reset() {
    values = 0;
  }

  void add(Value converted) {
    switch (converted.kind()) {
      case BIG_DECIMAL -> values += converted.asBigDecimal().precision() / DIGITS_A_VALUE;
      case LIST, MAP -> {
        values += converted.size();
        for (int i = 0; i < converted.size(); i++) {
          add(converted.child(i));
        }
      }
      default -> {}
    }
    if (values > Value.MAX_NESTED) {
      throw Value.tooManyNested();
    }
  }
}
