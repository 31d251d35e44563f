package io.penstock.spi.format.schema;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;

/** Keeps the branches of a mixed union apart in a JSON column. It belongs to one thread. */
public final class UnionValues {
  private final JsonValueWriter writer = new JsonValueWriter();

  /** The place for a branch's value: the slot itself, or a member named after the branch. */
  public Value open(SourceType union, int branch, Value into) {
    if (!union.needsTag(branch)) {
      return into;
    }
    into.setMap();
    union.name(branch, into.addChild());
    return into.addChild();
  }

  /** Quotes text and bytes, which a JSON column would read as a document: "7" is not 7. */
  public void close(Value value) {
    if (value.kind() == ValueKind.TEXT || value.kind() == ValueKind.BYTES) {
      ByteSink json = new ByteSink(value.length() + 2);
      writer.write(value, json);
      value.setSlice(ValueKind.JSON, json.array(), 0, json.size());
    }
  }
}
