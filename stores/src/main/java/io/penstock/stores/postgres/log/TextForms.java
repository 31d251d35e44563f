package io.penstock.stores.postgres.log;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Value;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.postgres.export.BinaryReader;
import io.penstock.stores.postgres.log.Messages.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Has the server spell the values that are exported as its own text, such as ranges, addresses and
 * geometries, since the log gives them in binary. One query serves many changes that have arrived.
 */
final class TextForms {
  /** A row can have 1,664 values, which a change with an old and a new row may pass. */
  private static final int MOST_VALUES = 1000;

  private static final int MOST_MESSAGES = 4000;
  private static final int MOST_BYTES = 1 << 20;

  private final ServerValues server;
  private final Messages messages;
  private final StreamedTables tables;
  private final BinaryReader in = new BinaryReader();
  private final List<String> casts = new ArrayList<>();
  private final List<ServerValues.Parameter> values = new ArrayList<>();

  /** How many of the coming changes have had their values spelled. */
  private int served;

  private final List<BinaryReader> answers = new ArrayList<>();
  private int taken;

  TextForms(ServerValues server, Messages messages, StreamedTables tables) {
    this.server = server;
    this.messages = messages;
    this.tables = tables;
  }

  /** Forgets the changes that were looked at, because other tables are wanted now. */
  void reset() {
    served = 0;
  }

  /** Prepares the values of a change. It must be called for each wanted one that may have any. */
  void open(Message change) {
    if (served > 0) {
      served--;
      return;
    }
    try {
      spell(change, MOST_MESSAGES);
    } catch (FatalException ofAnyChange) {
      spellAlone(change);
    }
  }

  /** The server reads a value as its type is now, which may no longer fit. */
  private void spellAlone(Message change) {
    try {
      spell(change, 0);
    } catch (FatalException e) {
      throw new BadRowException(
          Reason.of(
              "a value cannot be read, perhaps because its type has been altered since (%s)",
              Reason.from(e)));
    }
  }

  private void spell(Message change, int mostAhead) {
    casts.clear();
    values.clear();
    var unused = gather(change);
    served = 0;
    long bytes = 0;
    for (int i = 0; i < mostAhead && bytes < MOST_BYTES && values.size() < MOST_VALUES; i++) {
      Message next = messages.peek(i);
      if (next == null || !gather(next)) {
        break;
      }
      bytes += next.bytes.length;
    }
    answers.clear();
    taken = 0;
    for (int from = 0; from < values.size(); from += MOST_VALUES) {
      int to = Math.min(values.size(), from + MOST_VALUES);
      answers.add(
          Objects.requireNonNull(
              server.select(casts.subList(from, to), "", values.subList(from, to))));
    }
  }

  /** Reads the change's next such value. */
  void next(PostgresType type, Value into) {
    ServerValues.read(answers.get(taken++ / MOST_VALUES), type, into);
  }

  /** Returns false at a message that may alter what the later ones mean. */
  private boolean gather(Message message) {
    in.open(message.bytes, message.offset);
    byte type = in.readByte();
    if (type != 'I' && type != 'U' && type != 'D') {
      return type == 'B' || type == 'C';
    }
    StreamedTable table = tables.followed(in.readInt());
    if (table == null || !table.needsServer) {
      return true;
    }
    served++;
    while (in.offset() < message.bytes.length) {
      // Which row it is, and the count of its values.
      in.skip(1 + Short.BYTES);
      for (LogRelation.Column column : table.relation.columns()) {
        gatherValue(message, column);
      }
    }
    return true;
  }

  private void gatherValue(Message message, LogRelation.Column column) {
    byte form = in.readByte();
    if (form == 'b' && column.type().needsCast()) {
      casts.add("?::" + column.type().stagedAs());
      values.add(
          new ServerValues.Parameter(
              column.oid(), ServerValues.valueAt(message.bytes, in.offset())));
    }
    if (form == 'b' || form == 't') {
      in.skip(in.readInt());
    }
  }
}
