package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.record.FieldPath;
import io.penstock.engine.record.RecordParts;
import io.penstock.engine.record.RowImage;
import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.log.LogChange;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueCodec;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.StoreProvider;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns Debezium's whole change events into rows with operations. It belongs to one thread. */
final class DebeziumEvents {
  private static final byte[] POSTGRES = "postgresql".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] EXPORTER = LogChange.EXPORTER.getBytes(StandardCharsets.US_ASCII);

  /** Marks the create event of a key change. */
  private static final String OLD_KEY_HEADER = "__debezium.oldkey";

  private final boolean storeTruncates;
  private final UnavailableValues unavailable;
  private final FieldPath op = FieldPath.of("op");
  private final FieldPath connector = FieldPath.of("source", "connector");
  private final FieldPath version = FieldPath.of("source", "version");
  private final RowImage before = new RowImage("before");
  private final RowImage after = new RowImage("after");
  private final Row noFields = new Row();
  private final Function<Row, List<String>> keyFields;
  private final ByteSink oldKey = new ByteSink(64);
  private final ByteSink newKey = new ByteSink(64);

  /** The function names the fields by which a row of the current record is found. */
  DebeziumEvents(
      ChangeEventSettings settings, StoreProvider store, Function<Row, List<String>> keyFields) {
    this.keyFields = keyFields;
    storeTruncates =
        !store.capabilities().onlyAppends() && !store.capabilities().onlyReplacesRows();
    unavailable = new UnavailableValues(settings.placeholder());
  }

  /** The letter of a read, create, update, delete or truncate. */
  static char letterOf(Value op) {
    char letter = EventKinds.letterOf(op);
    if ("rcudt".indexOf(letter) < 0) {
      throw new BadRowException("op", Reason.of("unknown operation %s", op.asString()));
    }
    return letter;
  }

  /** Hands over the event's rows, and returns false for a truncate that is to be skipped. */
  boolean read(Row event, RecordParts record, EventTable table, Consumer<Row> rows) {
    char letter = letterOf(op.in(event));
    if (letter == 't') {
      return truncate(table, rows);
    }
    if (letter != 'd') {
      write(event, letter, record, table, rows);
    } else if (table.writes().deletes()) {
      rows.accept(table.asDelete(Objects.requireNonNullElse(before.of(event), noFields), record));
    }
    return true;
  }

  private boolean truncate(EventTable table, Consumer<Row> rows) {
    if (table.writes().truncates()) {
      table.requireOneSource();
      noFields.operation(Operation.TRUNCATE);
      rows.accept(noFields);
      return true;
    }
    if (table.isChosen(WriteRules.TRUNCATE_ENABLED)) {
      return false;
    }
    String apply =
        storeTruncates
            ? "To empty the table too, set " + WriteRules.TRUNCATE_ENABLED + "=true"
            : "This store cannot apply that: empty the table by hand and move the offset past this record";
    throw new FatalException(
        "The source of table %s was truncated. %s. To skip truncates and keep the rows, set %s=false."
            .formatted(table.target().name(), apply, WriteRules.TRUNCATE_ENABLED));
  }

  private void write(
      Row event, char letter, RecordParts record, EventTable table, Consumer<Row> rows) {
    if (letter == 'r' && table.takesVersionFromLsn() && isFromPostgres(event)) {
      throw table.lsnIsNoVersion("this row is from a snapshot");
    }
    Row row = after.required(event);
    WriteRules rules = table.writes();
    Row old = letter == 'u' ? before.of(event) : null;
    if (old == null && mayHideValues(event, letter, record)) {
      table.requireRealNulls(row, letter == 'c');
    }
    boolean isNew = letter != 'u';
    if (old != null && rules.deletes() && rules.mode() == Change.Action.UPSERT) {
      isNew = table.lacksKey(row, record);
      if (isNew) {
        unavailable.restore(row, old);
      }
      if (isNew || keyChanged(old, row, table.target())) {
        rows.accept(table.asDelete(old, record));
      }
    }
    if (letter != 'r' && unavailable.clear(row)) {
      // Our exporter creates an incomplete row only if a later event removes or completes it.
      boolean isPassing = letter == 'c' && isFromExporter(event);
      row.operation(isPassing ? Operation.PUT_INCOMPLETE : table.incompleteWrite());
    } else {
      row.operation(isNew ? Operation.CREATE : Operation.PUT);
    }
    rows.accept(row);
  }

  /** Checks the nulls of an event that is logged instead of applied. */
  void requireRealNulls(Row event, RecordParts record, EventTable table) {
    char letter = letterOf(op.in(event));
    if (mayHideValues(event, letter, record) && before.of(event) == null) {
      table.requireRealNulls(after.required(event), letter == 'c');
    }
  }

  /** Whether the event stands for an update in PostgreSQL, whose nulls may be unchanged values. */
  private boolean mayHideValues(Row event, char letter, RecordParts record) {
    return (letter == 'u' || (letter == 'c' && record.header(OLD_KEY_HEADER) != null))
        && isFromPostgres(event)
        && !isFromExporter(event);
  }

  /** Our exporter's nulls are all real, and without a schema its values are plain. */
  boolean isFromExporter(Row event) {
    Value name = version.in(event);
    return name.kind() == ValueKind.TEXT && name.sliceEquals(EXPORTER);
  }

  private boolean isFromPostgres(Row event) {
    Value name = connector.in(event);
    return name.kind() == ValueKind.TEXT && name.sliceEquals(POSTGRES);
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
    // The table's primary key may hold more than the source's, and the rest may change in place.
    return differs(old, row, key)
        && (rules.keyMode() != WriteRules.KeyMode.NONE || differs(old, row, keyFields.apply(row)));
  }

  private boolean differs(Row old, Row row, List<String> key) {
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

  void release() {
    before.release();
    after.release();
  }
}
