package io.penstock.engine.convert;

import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import java.util.List;

/** Takes text that is one of an enum's labels. */
final class EnumConversion implements Conversion {
  private final Conversion text = new TextConversion(DataType.UNBOUNDED, NulPolicy.KEEP, false);
  private final NameIndex labels;

  EnumConversion(List<String> labels) {
    this.labels = new NameIndex(labels);
  }

  @Override
  public boolean apply(Value value) {
    text.apply(value);
    if (labels.indexOf(value) < 0) {
      throw Rejections.of(
          value,
          Reason.plain("is not one of the enum's labels " + labels + "; add it to the type"));
    }
    return false;
  }
}
