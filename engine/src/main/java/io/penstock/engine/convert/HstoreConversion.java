package io.penstock.engine.convert;

import io.penstock.spi.json.Utf8;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.StringJoiner;

/**
 * Takes a map for an hstore column, or a JSON object, as Debezium sends by default. Any other value
 * is left to the column's plain conversion.
 */
final class HstoreConversion implements Conversion {
  private final Json json = new Json();
  private final Conversion plain;

  HstoreConversion(Conversion plain) {
    this.plain = plain;
  }

  @Override
  public boolean apply(Value value) {
    if (json.isWrittenInJson(value, '{') && json.isDocument(value)) {
      json.expand(value);
    }
    if (value.kind() == ValueKind.MAP) {
      StringJoiner pairs = new StringJoiner(",");
      for (int i = 0; i < value.size(); i += 2) {
        pairs.add(quoted(value.child(i)) + "=>" + quoted(value.child(i + 1)));
      }
      value.setText(pairs.toString());
    }
    return !value.isMissing() && plain.apply(value);
  }

  private String quoted(Value part) {
    if (part.isMissing()) {
      return "NULL";
    }
    if (part.kind() == ValueKind.TEXT) {
      Utf8.checkAndFindNul(part, Rejections::of);
    }
    String text = part.kind() == ValueKind.TEXT ? part.asString() : json.readable(part);
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
