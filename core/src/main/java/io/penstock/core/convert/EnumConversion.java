package io.penstock.core.convert;

import io.penstock.core.failure.Reason;
import io.penstock.core.row.Value;
import io.penstock.core.type.DataType;
import java.util.List;

/** Takes text that is one of an enum's labels. */
final class EnumConversion implements Conversion {
  private final Conversion text = new TextConversion(DataType.UNBOUNDED, NulPolicy.KEEP, false);
  private final Names labels;

  EnumConversion(List<String> labels) {
    this.labels = new Names(labels);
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
