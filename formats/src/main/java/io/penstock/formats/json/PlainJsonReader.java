package io.penstock.formats.json;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Payload;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.format.schema.ScalarRow;
import io.penstock.spi.format.schema.SchemalessRow;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads objects whose members are the fields of rows. */
final class PlainJsonReader implements RowReader {
  private final SchemalessRow fields = new SchemalessRow();
  private final JsonCursor json = new JsonCursor();
  private final JsonRecords records = new JsonRecords(json);

  private final @Nullable ScalarRow scalar;

  PlainJsonReader(boolean takesScalars) {
    scalar = takesScalars ? new ScalarRow() : null;
  }

  @Override
  public void read(Payload payload, Consumer<Row> rows) {
    records.open(payload);
    if (scalar != null) {
      rows.accept(readSingleValue(scalar));
      return;
    }
    for (boolean more = records.first(); more; ) {
      Row row = readObject(json);
      more = records.next();
      rows.accept(row);
    }
  }

  @Override
  public boolean holdsNull(Payload payload) {
    records.open(payload);
    return json.takeNull() && json.peek() == JsonCursor.END;
  }

  @Override
  public void deferNewFields() {
    fields.deferNewFields();
  }

  @Override
  public void release() {
    fields.release();
    if (scalar != null) {
      scalar.release();
    }
  }

  /** The name of the member whose value is being read. */
  String currentName() {
    return fields.currentName();
  }

  Row readObject(JsonCursor cursor) {
    return readObject(cursor, slot -> cursor.readValue(slot, 1));
  }

  /** Reads the object at the cursor, leaving each member's value to {@code member}. */
  Row readObject(JsonCursor cursor, Consumer<Value> member) {
    if (!cursor.take('{')) {
      throw cursor.expected("an object");
    }
    int start = cursor.position();
    while (!readMembers(cursor, member)) {
      cursor.moveTo(start);
    }
    return fields.finish();
  }

  /** A key, or a value for one column, is a single thing: an array there is a list. */
  private Row readSingleValue(ScalarRow single) {
    Row row;
    if (json.peek() == '{') {
      row = readObject(json);
    } else {
      row = single.of(null);
      json.readValue(row.value(0), 1);
    }
    json.expectEnd();
    return row;
  }

  private boolean readMembers(JsonCursor cursor, Consumer<Value> member) {
    fields.begin();
    for (boolean more = !cursor.take('}'); more; more = cursor.hasMore('}')) {
      Value slot = fields.slot(cursor);
      if (slot == null) {
        return false;
      }
      try {
        member.accept(slot);
      } catch (BadRowException e) {
        throw e.inColumn(fields.currentName());
      }
    }
    return true;
  }
}
