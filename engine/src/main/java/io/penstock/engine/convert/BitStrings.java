package io.penstock.engine.convert;

import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Keeps a {@link DataType#bitString} from being read as decimal digits or as base64. */
public final class BitStrings {
  private BitStrings() {}

  /** The conversion for a column that is filled from a bit string. */
  public static Conversion before(Conversion conversion, DataType column) {
    return switch (column.kind()) {
      case INT, UINT, FLOAT32, FLOAT64, DECIMAL ->
          value -> {
            value.setDecimal(new BigDecimal(new BigInteger(value.asString(), 2)));
            return conversion.apply(value);
          };
      case BYTES ->
          value -> {
            pack(value);
            return conversion.apply(value);
          };
      default -> conversion;
    };
  }

  private static void pack(Value bits) {
    byte[] packed = new byte[(bits.length() + 7) / 8];
    for (int bit = 0; bit < bits.length(); bit++) {
      if (bits.bytes()[bits.offset() + bits.length() - 1 - bit] == '1') {
        packed[packed.length - 1 - bit / 8] |= (byte) (1 << (bit % 8));
      }
    }
    bits.setSlice(ValueKind.BYTES, packed);
  }
}
