package io.penstock.core.record;

import io.penstock.core.failure.BadRowException;
import io.penstock.core.failure.Reason;
import io.penstock.core.format.Payload;
import io.penstock.core.format.RowReader;
import io.penstock.core.row.Row;
import io.penstock.core.row.Value;
import io.penstock.core.row.ValueKind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The record that a parser is working on. Its key is read only if somebody asks for it. */
final class OpenRecord {
  private final RowReader keyReader;

  private final Row noFields = new Row();

  private @Nullable RecordParts parts;
  private @Nullable Row key;
  private Row value = noFields;
  private Row envelope = noFields;

  OpenRecord(RowReader keyReader) {
    this.keyReader = keyReader;
  }

  void open(RecordParts newParts, Row newValue, @Nullable Row newEnvelope) {
    parts = newParts;
    value = newValue;
    envelope = newEnvelope == null ? noFields : newEnvelope;
    key = null;
  }

  void release() {
    keyReader.release();
  }

  RecordParts parts() {
    return Objects.requireNonNull(parts);
  }

  Row value() {
    return value;
  }

  Row envelope() {
    return envelope;
  }

  /** A row with no fields if the key is null. */
  Row key() {
    if (key == null) {
      Payload payload = parts().keyPayload();
      try {
        if (payload.value() != null) {
          keyReader.read(payload, row -> key = row);
        }
      } catch (BadRowException e) {
        throw new BadRowException(Reason.of("the record's key is not valid: %s", e.explanation()));
      }
      key = key == null ? noFields : key;
    }
    return key;
  }

  void readHeader(String name, Value into) {
    Object header = parts().header(name);
    if (header == null) {
      into.setNull();
    } else if (header instanceof byte[] bytes) {
      into.setSlice(ValueKind.BYTES, bytes);
    } else {
      into.setText(header.toString());
    }
  }
}
