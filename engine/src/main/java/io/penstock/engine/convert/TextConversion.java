package io.penstock.engine.convert;

import io.penstock.engine.convert.number.Numbers;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.json.Utf8;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;

/** Takes any value by its readable text. */
final class TextConversion implements Conversion {
  private final Json json = new Json();
  private final int maxCharacters;
  private final NulPolicy nuls;
  private final boolean keepsBytes;

  TextConversion(int maxCharacters, NulPolicy nuls, boolean keepsBytes) {
    this.keepsBytes = keepsBytes;
    this.maxCharacters = maxCharacters == DataType.UNBOUNDED ? Integer.MAX_VALUE : maxCharacters;
    this.nuls = nuls;
  }

  @Override
  public boolean apply(Value value) {
    if (value.kind() != ValueKind.TEXT) {
      if (keepsBytes && value.kind() == ValueKind.BYTES) {
        return false;
      }
      makeText(value);
    }
    boolean changed = Utf8.checkAndFindNul(value, Rejections::of) && nuls != NulPolicy.KEEP;
    if (changed) {
      value.setText(value.asString().replace("\0", nuls.substitute(value)));
    }
    if (value.length() > maxCharacters && Utf8.countCharacters(value) > maxCharacters) {
      throw Rejections.of(
          value,
          Reason.plain(
              "has "
                  + Utf8.countCharacters(value)
                  + " characters and the column holds "
                  + maxCharacters
                  + "; widen the column"));
    }
    return changed;
  }

  private void makeText(Value value) {
    switch (value.kind()) {
      case NUMBER, JSON, BYTES ->
          value.setSlice(ValueKind.TEXT, value.bytes(), value.offset(), value.length());
      default -> {
        Numbers.checkSize(value);
        json.makeReadable(value);
      }
    }
  }
}
