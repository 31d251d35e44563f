package io.penstock.stores.postgres.log;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.log.LogChange.Before;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.postgres.export.BinaryReader;
import io.penstock.stores.postgres.log.Messages.Message;
import org.jspecify.annotations.Nullable;

/** Reads the old and the new row of a change. Their slices point into its message. */
final class Tuples {
  private final TextForms textForms;
  private byte[] bytes = {};

  /** Where each value of the two rows has its length, or 0 if it is not in the message. */
  private int[] oldOffsets = {};

  private int[] newOffsets = {};

  Tuples(TextForms textForms) {
    this.textForms = textForms;
  }

  void open(Message message, StreamedTable table) {
    bytes = message.bytes;
    if (newOffsets.length < table.types.length) {
      oldOffsets = new int[table.types.length];
      newOffsets = new int[table.types.length];
    }
    if (table.needsServer) {
      textForms.open(message);
    }
  }

  /** Outside the replica identity the message has nulls, which are not the row's. */
  void readOld(BinaryReader in, StreamedTable table, Row row, Before holds) {
    var unused = read(in, table, row, oldOffsets);
    for (int i = 0; holds == Before.IDENTITY && i < table.types.length; i++) {
      if (oldOffsets[i] == 0) {
        row.value(i).setAbsent();
      }
    }
  }

  /** Tells whether it has all values. */
  boolean readNew(BinaryReader in, StreamedTable table, Row row) {
    return read(in, table, row, newOffsets);
  }

  /** Gives the new row the old one's value, if the message has that. */
  void takeFromOld(LogChange change, int column) {
    if (change.beforeHolds() != Before.NONE && oldOffsets[column] != 0) {
      change.after().value(column).copyFrom(change.before().value(column));
      newOffsets[column] = oldOffsets[column];
    }
  }

  /** The binary form of a value of the old or the new row, or null if the message has none. */
  byte @Nullable [] binary(boolean ofOld, int column) {
    int offset = (ofOld ? oldOffsets : newOffsets)[column];
    return offset == 0 ? null : ServerValues.valueAt(bytes, offset);
  }

  private boolean read(BinaryReader in, StreamedTable table, Row row, int[] offsets) {
    PostgresType[] types = table.types;
    if (in.readShort() != types.length) {
      throw new FatalException(
          "PostgreSQL sent a change that does not fit " + table.relation.selection() + ".");
    }
    boolean whole = true;
    int column = 0;
    try {
      for (; column < types.length; column++) {
        byte form = in.readByte();
        Value value = row.value(column);
        offsets[column] = form == 'n' || form == 'u' ? 0 : in.offset();
        if (form == 'n') {
          value.setNull();
        } else if (form == 'u') {
          value.setAbsent();
          whole = false;
        } else if (table.hasDroppedType) {
          readWithCare(in, form, table.relation.columns().get(column), value);
        } else {
          readValue(in, form, types[column], value);
        }
      }
    } catch (BadRowException e) {
      throw e.inColumn(table.relation.columns().get(column).name());
    }
    return whole;
  }

  /** A type that has no binary form comes as text. */
  private void readValue(BinaryReader in, byte form, PostgresType type, Value into) {
    if (form == 'b' && type.needsCast()) {
      in.skip(in.readInt());
      textForms.next(type, into);
    } else {
      in.read(type, into);
    }
  }

  private void readWithCare(BinaryReader in, byte form, LogRelation.Column column, Value into) {
    readValue(in, form, column.type(), into);
    if (column.oid() == LogRelation.DROPPED_TYPE) {
      requireLabels(into);
    }
  }

  /** The binary forms of ranges, rows and the like have lengths and flags, which no label has. */
  private static void requireLabels(Value value) {
    for (int i = 0; value.kind() == ValueKind.LIST && i < value.size(); i++) {
      requireLabels(value.child(i));
    }
    if (value.kind() == ValueKind.TEXT
        && value.asString().chars().anyMatch(c -> c < ' ' || c == '\uFFFD')) {
      throw new BadRowException("its type has been dropped, so its value can no longer be read");
    }
  }
}
