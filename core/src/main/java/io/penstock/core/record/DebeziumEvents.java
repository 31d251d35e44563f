package io.penstock.core.record;

import io.penstock.core.bind.Target;
import io.penstock.core.bind.WriteRules;
import io.penstock.core.bytes.ByteSink;
import io.penstock.core.failure.BadRowException;
import io.penstock.core.failure.Reason;
import io.penstock.core.row.Operation;
import io.penstock.core.row.Row;
import io.penstock.core.row.Value;
import io.penstock.core.row.ValueCodec;
import io.penstock.core.row.ValueKind;
import io.penstock.core.store.Change;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Turns Debezium's change events into rows with operations. It belongs to one thread. */
final class DebeziumEvents {
  /** The fields of a heartbeat, and those that mark a schema change or a transaction's bounds. */
  private static final Set<String> HEARTBEAT_FIELDS = Set.of("ts_ms", "ts_us", "ts_ns");

  private static final Set<String> NOTICE_FIELDS = Set.of("tableChanges", "event_count");

  private final boolean requiresEarlierRow;
  private final UnavailableValues unavailable;
  private final FieldPath op = FieldPath.of("op");
  private final RowImage before = new RowImage("before");
  private final RowImage after = new RowImage("after");
  private final Row noFields = new Row();
  private final ByteSink oldKey = new ByteSink(64);
  private final ByteSink newKey = new ByteSink(64);

  DebeziumEvents(ChangeEventSettings settings) {
    requiresEarlierRow = settings.requiresEarlierRow();
    unavailable = new UnavailableValues(settings.placeholder());
  }

  /** Whether the event changes a table, unlike a heartbeat or a notice. */
  boolean isChange(Row event) {
    if (op.in(event).kind() == ValueKind.TEXT) {
      return letterOf(event) != 'm';
    }
    boolean onlyTimes = true;
    for (int field = 0; field < event.shape().size(); field++) {
      String name = event.shape().names().get(field);
      if (event.value(field).kind() != ValueKind.ABSENT) {
        if (NOTICE_FIELDS.contains(name)) {
          return false;
        }
        onlyTimes &= HEARTBEAT_FIELDS.contains(name);
      }
    }
    if (!onlyTimes) {
      throw new BadRowException(
          "it has no \"op\" field, so it is no Debezium change event; remove any transform that"
              + " unwraps events, and set json.schemas.enable if they come with their schema");
    }
    return false;
  }

  /** Hands over the event's rows, and returns false if the settings say to pass over it. */
  boolean unwrap(Row event, Target target, Consumer<Row> rows) {
    WriteRules rules = target.rules().writes();
    char letter = letterOf(event);
    switch (letter) {
      case 'r', 'c', 'u' -> write(event, letter, target, rows);
      case 'd' -> {
        if (rules.deletes()) {
          Row old = before.of(event);
          delete(old == null ? noFields : old, rules, rows);
        }
      }
      case 't' -> {
        if (!rules.truncates()) {
          return false;
        }
        noFields.operation(Operation.TRUNCATE);
        rows.accept(noFields);
      }
      default ->
          throw new BadRowException(
              "op", Reason.of("unknown operation %s", op.in(event).asString()));
    }
    return true;
  }

  private void write(Row event, char letter, Target target, Consumer<Row> rows) {
    Row row = after.of(event);
    if (row == null) {
      throw new BadRowException("after", "the event holds no row");
    }
    WriteRules rules = target.rules().writes();
    Row old = letter == 'u' && rules.deletes() ? before.of(event) : null;
    boolean incomplete = letter != 'r' && unavailable.clear(row);
    if (old != null && rules.mode() == Change.Action.UPSERT && keyChanged(old, row, target)) {
      delete(old, rules, rows);
    }
    if (incomplete) {
      row.operation(requiresEarlierRow ? Operation.AMEND : Operation.PUT_INCOMPLETE);
    } else {
      row.operation(letter == 'u' ? Operation.PUT : Operation.CREATE);
    }
    rows.accept(row);
  }

  /**
   * By default PostgreSQL's old row has only its key, and filler that must not pass for a version.
   */
  private static void delete(Row old, WriteRules rules, Consumer<Row> rows) {
    for (int field = 0; field < old.shape().size(); field++) {
      if (old.shape().names().get(field).equalsIgnoreCase(rules.versionColumn())) {
        old.value(field).setAbsent();
      }
    }
    old.operation(Operation.DELETE);
    rows.accept(old);
  }

  /**
   * A change to the record's own key comes as a delete and a create; one to another key does not.
   */
  private boolean keyChanged(Row old, Row row, Target target) {
    WriteRules rules = target.rules().writes();
    List<String> key =
        switch (rules.keyMode()) {
          case NONE -> target.primaryKey();
          case RECORD_VALUE ->
              rules.keyFields().isEmpty() ? target.primaryKey() : rules.keyFields();
          case KAFKA, RECORD_KEY -> List.of();
        };
    return encodeKey(old, key, oldKey)
        && encodeKey(row, key, newKey)
        && !Arrays.equals(oldKey.array(), 0, oldKey.size(), newKey.array(), 0, newKey.size());
  }

  private static boolean encodeKey(Row row, List<String> key, ByteSink out) {
    out.truncate(0);
    for (String column : key) {
      int field = 0;
      while (field < row.shape().size()
          && !row.shape().names().get(field).equalsIgnoreCase(column)) {
        field++;
      }
      if (field == row.shape().size() || row.value(field).isMissing()) {
        return false;
      }
      ValueCodec.write(row.value(field), out);
    }
    return true;
  }

  private char letterOf(Row event) {
    Value letter = op.in(event);
    return letter.length() == 1 ? (char) letter.bytes()[letter.offset()] : '?';
  }

  void release() {
    before.release();
    after.release();
  }
}
