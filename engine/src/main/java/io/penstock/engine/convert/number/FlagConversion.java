package io.penstock.engine.convert.number;

import io.penstock.engine.convert.BooleanConversion;
import io.penstock.engine.convert.Conversion;
import io.penstock.engine.convert.TextScanner;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;

/** Takes integers, and booleans as 0 and 1. */
public final class FlagConversion implements Conversion {
  private final Conversion booleans = new BooleanConversion();
  private final Conversion integers;
  private final TextScanner text = new TextScanner();

  public FlagConversion(Conversion integers) {
    this.integers = integers;
  }

  @Override
  public boolean apply(Value value) {
    if (value.kind() != ValueKind.BOOLEAN && !isWord(value)) {
      return integers.apply(value);
    }
    booleans.apply(value);
    value.setLong(value.asBoolean() ? 1 : 0);
    return false;
  }

  private boolean isWord(Value value) {
    if (value.kind() != ValueKind.TEXT) {
      return false;
    }
    text.open(value);
    return text.peek() >= 'A';
  }
}
