package io.penstock.engine.convert;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.Field;

/** The conversion of a list's element, a map's key or value, or a struct's field. */
record MemberConversion(Field field, Conversion conversion) {
  /** Converts a value that may be missing, and tells whether that is a warning. */
  boolean apply(Value value) {
    boolean warning;
    try {
      warning = !value.isMissing() && conversion.apply(value);
    } catch (BadRowException e) {
      throw new BadRowException(e.reason().map(why -> field.name() + ": " + why));
    }
    if (value.isMissing()) {
      if (!field.nullable()) {
        throw new BadRowException(
            Reason.plain(field.name() + ": is null, which the column's type forbids"));
      }
      value.setNull();
    }
    return warning;
  }
}
