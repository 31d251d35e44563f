package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.Target;
import io.penstock.engine.record.ReadRules;
import io.penstock.engine.record.RecordParts;
import io.penstock.engine.record.debezium.EventKinds.Kind;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One topic as a stream of Debezium's events: whether it is one, and the rows that its records
 * stand for. It belongs to one thread.
 */
public final class EventStream {
  private static final String DEBEZIUM_HEADER = "__debezium.context.connectorName";

  /** Debezium's outbox router adds this to what are an application's messages, not rows. */
  private static final String OUTBOX_HEADER = "id";

  private final ChangeEventSettings settings;
  private final EventKinds kinds = new EventKinds();
  private final DebeziumEvents whole;
  private final UnwrappedRows unwrapped;
  private final ChangeLogRows log;
  private final Map<TableName, EventTable> tables = new RecentlyUsed<>();

  private @Nullable EventTable lastTable;
  private @Nullable RecognisedKeys recognisedKeys;
  private boolean isRecognised;

  /** Whether a delete comes as a record of its own, so that its tombstone only repeats it. */
  private boolean hasDeleteRecords;

  /** Whether the last event's values mean what they say, even without a schema. */
  private boolean hasPlainValues;

  public EventStream(ReadRules rules, Function<Row, List<String>> keyFields) {
    settings = rules.changeEvents();
    whole = new DebeziumEvents(settings, rules.store(), keyFields);
    unwrapped = new UnwrappedRows(settings);
    log = new ChangeLogRows(settings);
    hasPlainValues = settings.plainValues();
    isRecognised = settings.enabled() || settings.unwrappedBySink();
  }

  /** Whether the settings or the records so far show that Debezium feeds the topic. */
  public boolean isRecognised() {
    return isRecognised;
  }

  /** Whether a field with a new name must be in the row's shape for this class to do its work. */
  public boolean needsField(String name) {
    return isRecognised || UnwrappedRows.isAddedField(name);
  }

  /** Looks for the marks of an unwrapped event. A topic shows them in every record, or in none. */
  public void inspect(RecordParts record, Row value) {
    if (!isRecognised && settings.detects()) {
      boolean hasMarks =
          (record.header(DEBEZIUM_HEADER) != null && record.header(OUTBOX_HEADER) == null)
              || (unwrapped.hasDeletedFlag(value) && record.keyPayload().value() != null);
      isRecognised = hasMarks && !kinds.isWhole(value);
    }
    if (isRecognised && !settings.enabled() && recognisedKeys == null) {
      recognisedKeys = new RecognisedKeys(record);
    }
  }

  /**
   * Whether rows for this table must be {@link #read}. Any upsert may come from a Debezium that is
   * too old to mark its records.
   */
  public boolean concerns(Target target) {
    return isRecognised || (settings.detects() && target.rules().writes().changesRows());
  }

  public Kind kindOf(Row value) {
    return settings.enabled() ? kinds.of(value) : Kind.UNWRAPPED;
  }

  /** Hands over the record's rows, and returns false for a truncate that is to be skipped. */
  public boolean read(Row value, Kind kind, RecordParts record, Target target, Consumer<Row> rows) {
    hasDeleteRecords = kind == Kind.WHOLE || unwrapped.hasDeletedFlag(value);
    hasPlainValues = settings.plainValues() || (kind == Kind.WHOLE && whole.isFromExporter(value));
    if (settings.changelog()) {
      if (kind == Kind.WHOLE) {
        whole.requireRealNulls(value, record, tableOf(target));
      }
      rows.accept(
          kind == Kind.WHOLE
              ? log.ofWhole(value, record)
              : log.ofUnwrapped(value, unwrapped, record));
    } else if (kind == Kind.WHOLE) {
      return whole.read(value, record, tableOf(target), rows);
    } else {
      unwrapped.read(value, record, tableOf(target), rows);
    }
    return true;
  }

  /**
   * Whether the record before a tombstone has done its work, and with a version, which it lacks.
   */
  public boolean supersedesTombstones(Target target) {
    return isRecognised
        && target.rules().writes().versionColumn() != null
        && (hasDeleteRecords || tableOf(target).takesVersionFromEnvelope());
  }

  public Row logRowOfTombstone(Row key, RecordParts record) {
    return log.ofTombstone(key, record);
  }

  /** Checks a finished row's key, and decodes its values if they came with no schema. */
  public void decode(Row row, Target target) {
    if (recognisedKeys != null) {
      recognisedKeys.check(row.shape(), target);
    }
    if (isRecognised && !hasPlainValues && !row.shape().isDeclared()) {
      tableOf(target).encodedValues().decode(row);
    }
  }

  public void release() {
    whole.release();
    unwrapped.release();
    log.release();
  }

  /** Whether the records have shown a table to be a mirror since it was described. */
  public boolean needsMirrorRules(Target target) {
    return isRecognised
        && target.rules().writes().changesRows()
        && !target.rules().isChangeStream();
  }

  private EventTable tableOf(Target target) {
    if (lastTable != null && lastTable.target() == target) {
      return lastTable;
    }
    EventTable known = tables.get(target.name());
    if (known == null || known.target() != target) {
      known = new EventTable(target, settings);
      tables.put(target.name(), known);
    }
    lastTable = known;
    return known;
  }
}
