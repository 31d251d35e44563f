package io.penstock.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.format.Payload;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.format.nested.Nesting;
import io.penstock.spi.format.nested.SchemalessFlattener;
import io.penstock.spi.format.schema.FieldNames;
import io.penstock.spi.json.JsonCursor;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies {@link Nesting} to plain JSON as it is parsed, without building the rows as trees. */
final class NestedJsonReader implements RowReader {
  private final Nesting nesting;
  private final byte[][] root;
  private final JsonCursor json = new JsonCursor();
  private final JsonRecords records = new JsonRecords(json);
  private final PlainJsonReader messages = new PlainJsonReader(false);
  private final PlainJsonReader plainRows = new PlainJsonReader(false);
  private final @Nullable SchemalessFlattener flatRows;
  private final Consumer<Value> memberReader = this::readMemberOfMessage;

  /** For a message without a root, which is only read again if somebody asks for it. */
  private final JsonCursor rereading = new JsonCursor();

  private final Supplier<Row> messageSupplier = this::currentMessage;
  private @Nullable Row message;

  /** The root's place in the message. It holds the text of the current row. */
  private @Nullable Value rootSlot;

  /** The row at the root, or null if a list is there. */
  private @Nullable Row onlyRow;

  private int rowStart;
  private int rowEnd;

  NestedJsonReader(Nesting nesting) {
    this.nesting = nesting;
    this.root = nesting.root().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    this.flatRows = nesting.flattens() ? new SchemalessFlattener(nesting) : null;
  }

  @Override
  public void read(Payload payload, Consumer<Row> rows) {
    records.open(payload);
    for (boolean more = records.first(); more; ) {
      if (root.length == 0) {
        onlyRow = readRow();
      } else {
        readMessage();
      }
      more = records.next();
      if (onlyRow != null) {
        rows.accept(onlyRow);
      } else {
        int nextRecord = json.position();
        readList(rows);
        json.moveTo(nextRecord);
      }
    }
  }

  @Override
  public boolean holdsNull(Payload payload) {
    return messages.holdsNull(payload);
  }

  @Override
  public void deferNewFields() {
    messages.deferNewFields();
    plainRows.deferNewFields();
    if (flatRows != null) {
      flatRows.deferNewFields();
    }
  }

  @Override
  public void release() {
    messages.release();
    plainRows.release();
    if (flatRows != null) {
      flatRows.release();
    }
  }

  private void readMessage() {
    rootSlot = null;
    message = messages.readObject(json, memberReader);
    if (rootSlot == null) {
      throw nesting.noRoot();
    }
  }

  private void readMemberOfMessage(Value slot) {
    if (messages.currentName().equals(nesting.root().get(0))) {
      rootSlot = null;
      readTowardsRoot(slot, 1);
    } else {
      json.readValue(slot, 1);
    }
  }

  /** Reads the value to which the first so many names of the root lead. */
  private void readTowardsRoot(Value into, int names) {
    if (names == root.length && (json.peek() == '{' || json.peek() == '[')) {
      readRoot(into);
    } else if (json.take('{')) {
      into.setMap();
      for (boolean more = !json.take('}'); more; more = json.hasMore('}')) {
        Value name = json.addChild(into);
        json.readName(name);
        if (name.sliceEquals(root[names])) {
          readTowardsRoot(json.addChild(into), names + 1);
        } else {
          json.readValue(json.addChild(into), names + 1);
        }
      }
    } else {
      json.readValue(into, names);
    }
  }

  /** A list is skipped for now, because its rows may need the members that follow it. */
  private void readRoot(Value slot) {
    if (rootSlot != null) {
      throw FieldNames.repeated(String.join(".", nesting.root()));
    }
    rootSlot = slot;
    if (json.peek() == '{') {
      onlyRow = readRow();
    } else {
      onlyRow = null;
      rowStart = json.position();
      records.skipList();
    }
  }

  private void readList(Consumer<Row> rows) {
    json.moveTo(rowStart + 1);
    for (boolean more = !json.take(']'); more; more = json.hasMore(']')) {
      if (json.peek() != '{') {
        json.skipValue(Value.MAX_DEPTH);
        throw nesting.notAnObject();
      }
      rows.accept(readRow());
    }
  }

  private Row readRow() {
    if (json.peek() != '{') {
      throw json.expected("an object");
    }
    rowStart = json.position();
    Row row = flatRows == null ? plainRows.readObject(json) : flatRows.read(json);
    rowEnd = json.position();
    row.message(messageSupplier);
    return row;
  }

  private Row currentMessage() {
    if (rootSlot == null) {
      rereading.reset(json.text(), rowStart, rowEnd - rowStart);
      return messages.readObject(rereading);
    }
    rootSlot.setSlice(ValueKind.JSON, json.text(), rowStart, rowEnd - rowStart);
    return Objects.requireNonNull(message);
  }
}
