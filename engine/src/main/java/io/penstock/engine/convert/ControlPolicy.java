package io.penstock.engine.convert;

import io.penstock.spi.json.Utf8;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What becomes of the control characters in text, other than tab, line feed and carriage return.
 */
enum ControlPolicy {
  KEEP,
  REJECT,
  STRIP,
  REPLACE;

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\n\\r]]");

  /** Applies the policy ahead of a conversion to text. A change counts as a warning. */
  Conversion before(Conversion next) {
    if (this == KEEP) {
      return next;
    }
    return value -> {
      boolean changed = value.kind() == ValueKind.TEXT && mayHoldControl(value) && clean(value);
      return next.apply(value) || changed;
    };
  }

  private static boolean mayHoldControl(Value text) {
    for (int i = text.offset(); i < text.offset() + text.length(); i++) {
      int next = text.bytes()[i] & 0xFF;
      if (next < ' ' || next == 0x7F || next == 0xC2) {
        return true;
      }
    }
    return false;
  }

  private boolean clean(Value value) {
    // Decoding would hide bytes that are not UTF-8.
    Utf8.checkAndFindNul(value, Rejections::of);
    Matcher controls = CONTROL.matcher(value.asString());
    if (!controls.find()) {
      return false;
    }
    if (this == REJECT) {
      throw Rejections.of(
          value,
          "holds a control character; set "
              + Conversions.CONTROL_POLICY
              + " to keep, strip or replace");
    }
    value.setText(controls.replaceAll(this == STRIP ? "" : " "));
    return true;
  }
}
