package io.penstock.engine.record;

import io.penstock.engine.bind.TableNeed;
import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.record.debezium.EventKinds.Kind;
import io.penstock.engine.record.debezium.EventStream;
import io.penstock.engine.record.debezium.RenameDetector;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.metrics.Rename;
import io.penstock.spi.metrics.Warning;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one topic's records into rows, each with its table and operation. One thread uses it. */
public final class RouteReader {
  private static final int MAX_ASSEMBLERS = 1024;

  /** What knows the tables, and takes the rows. */
  public interface Tables {
    /** Null if the table has not been described yet. */
    @Nullable Target targetOf(TableName table);

    /** Whether the table has been looked for, and does not exist. */
    boolean isAbsent(TableName table);

    /** Takes the row and returns null, or else returns what its table needs first. */
    @Nullable TableNeed write(Target target, Row row);

    /** Counts a warning against the current message. */
    void warn(Warning warning);

    /** Reports what may be a renamed column, though the current message will be parsed again. */
    default void renamed(Rename rename) {}
  }

  private final ReadRules rules;
  private final Tables tables;
  private final @Nullable TableName fixedTable;
  private final FieldRouting routing;
  private final boolean expectsEvents;
  private final EventStream stream;
  private final RenameDetector renames;
  private final OpenRecord open;
  private final Map<TableName, RowAssembler> assemblers = new RecentlyUsed<>(MAX_ASSEMBLERS);
  private final Row tombstone = new Row();
  private final Consumer<Row> valueTaker = this::takeValue;
  private final Consumer<Row> rowTaker = this::takeRow;

  /** The table that a topic of change events is named after, until an event shows otherwise. */
  private @Nullable TableName topicsTable;

  private @Nullable RowReader reader;
  private @Nullable Target readerTarget;
  private @Nullable RowAssembler assembler;
  private @Nullable RecordParts record;
  private @Nullable Row envelope;
  private boolean isFirstOfRun;

  /** Once a table needs something, the rest of the record's rows are skipped. */
  private @Nullable TableNeed need;

  public RouteReader(String route, ReadRules rules, Tables tables) {
    this.rules = rules;
    this.tables = tables;
    fixedTable = rules.router().fixedTableOf(route);
    routing = new FieldRouting(rules.router().patternOf(route), route, rules.store());
    expectsEvents = rules.changeEvents().enabled();
    stream = new EventStream(rules, this::keyFieldsOf);
    renames = new RenameDetector(tables::renamed);
    topicsTable = !expectsEvents || fixedTable != null ? null : routing.tableNamedByTopic();
    open = new OpenRecord(rules.keyFormat().scalarReader());
    tombstone.operation(Operation.DELETE);
  }

  /**
   * Starts a run of records, between which and the last one the tables may have changed.
   *
   * @return null, or else what their table needs before any of them can be read
   */
  public @Nullable TableNeed startRun() {
    need = null;
    // A heartbeat's topic has no table, so for change events none is looked up ahead of a row.
    Target target =
        fixedTable == null || expectsEvents ? null : find(fixedTable, TableNeed.Kind.COLUMNS);
    if (need != null) {
      return need;
    }
    if (reader == null || target != readerTarget) {
      reader = newReader(target);
      readerTarget = target;
      if (!expectsEvents) {
        reader.deferNewFields();
      }
    }
    assembler = target == null ? null : assemblerOf(target);
    isFirstOfRun = true;
    return null;
  }

  /**
   * Returns null, or else what a table needs. The rows that were written must then be withdrawn.
   */
  public @Nullable TableNeed read(RecordParts parts) {
    need = null;
    record = parts;
    open.nextRecord();
    if (fixedTable == null) {
      assembler = null;
    }
    if (parts.value() == null || !readValue(parts)) {
      readTombstone(parts);
    }
    return need;
  }

  /** Drops the last record, whose converted value may be far larger than its message. */
  public void endRun() {
    record = null;
    open.close();
  }

  /** Releases the records read so far. */
  public void release() {
    if (reader != null) {
      reader.release();
    }
    stream.release();
    open.release();
    assemblers.values().forEach(RowAssembler::release);
  }

  /** The table of a record that has just failed, as far as it is known. */
  @SuppressWarnings("ReferenceEquality") // The question is whether this very record was read.
  public @Nullable Target targetOf(RecordParts failed) {
    return assembler == null || (fixedTable == null && failed != record)
        ? null
        : assembler.target();
  }

  /** If the table has not been described yet, it notes that need and returns null. */
  private @Nullable Target find(TableName table, TableNeed.Kind kind) {
    Target target = tables.targetOf(table);
    if (target == null) {
      need = new TableNeed(table, kind);
    }
    return target;
  }

  /** If the table must be described again as a mirror, it notes that need and returns false. */
  private boolean hasFittingRules(Target target) {
    if (stream.needsMirrorRules(target)) {
      need = new TableNeed(target.name(), TableNeed.Kind.CHANGE_STREAM);
    }
    return need == null;
  }

  private RowReader newReader(@Nullable Target target) {
    if (target == null) {
      return rules.valueFormat().reader(List.of());
    }
    MappingRules mapping = MappingRules.from(target.rules(), false);
    if (!mapping.scalarColumn().isEmpty()) {
      return rules.valueFormat().scalarReader();
    }
    List<String> unmapped =
        target.writableColumnNames().stream()
            .filter(
                name ->
                    mapping.sources().stream()
                        .noneMatch(source -> source.column().equalsIgnoreCase(name)))
            .toList();
    return rules.valueFormat().reader(unmapped);
  }

  /**
   * Returns false for a value that spells null. {@code ExtractNewRecordState} makes such a value of
   * a delete by default, and a converter would hand it over as a tombstone.
   */
  private boolean readValue(RecordParts parts) {
    RowReader values = Objects.requireNonNull(reader);
    try {
      values.read(parts, valueTaker);
      return true;
    } catch (BadRowException e) {
      if (need != null) {
        // The record is judged when it is read again.
        return true;
      }
      if (values.holdsNull(parts)) {
        return false;
      }
      throw e;
    }
  }

  private void readTombstone(RecordParts parts) {
    if (expectsEvents && parts.keyPayload().value() == null) {
      return;
    }
    Target target = tombstoneTarget();
    if (need != null) {
      return;
    }
    // Compaction can remove a delete event and leave its tombstone, which must then do the work.
    boolean mayStandAlone = parts.followsGap() && !rules.skipsTombstones();
    envelope = null;
    if (target != null) {
      assembler = assemblerOf(target);
      WriteRules writes = target.rules().writes();
      if (writes.deletes() || writes.mode() == Change.Action.DELETE) {
        inspect(parts, tombstone);
        if (hasFittingRules(target) && (mayStandAlone || !stream.supersedesTombstones(target))) {
          takeRow(tombstone);
        }
        return;
      }
      if (rules.changeEvents().changelog() && mayStandAlone && target.table() != null) {
        open.open(parts, tombstone, null);
        takeRow(stream.logRowOfTombstone(open.key(), parts));
      }
    } else if (expectsEvents && mayStandAlone) {
      reportLoneTombstone();
    }
    if (!expectsEvents && !rules.skipsTombstones()) {
      throw new BadRowException(
          Reason.plain(
              "it is a tombstone, with no value to %s; set %s%s=ignore"
                  .formatted(
                      fixedTable == null ? "choose a table by" : "insert",
                      fixedTable == null ? "" : WriteRules.DELETE_ENABLED + "=true or ",
                      ReadRules.TOMBSTONES)));
    }
  }

  /** A table that does not exist has no row to delete, unless the topic is not named after it. */
  private void reportLoneTombstone() {
    if (topicsTable == null) {
      throw new BadRowException(
          "it is a tombstone whose delete event was compacted away, and its topic's"
              + " name does not identify the table; name that in topic.table.map, or set "
              + ReadRules.TOMBSTONES
              + "=ignore");
    }
    tables.warn(
        new Warning(
            topicsTable,
            null,
            "a tombstone was skipped, as there is no such table yet; if the topic's events go to another table, name it in topic.table.map"));
  }

  private @Nullable Target tombstoneTarget() {
    if (fixedTable != null) {
      return find(fixedTable, TableNeed.Kind.COLUMNS);
    }
    return topicsTable == null || tables.isAbsent(topicsTable)
        ? null
        : find(topicsTable, TableNeed.Kind.IF_EXISTS);
  }

  private void takeValue(Row value) {
    if (need != null) {
      return;
    }
    open.nextRow();
    try {
      route(value);
    } catch (BadRowException e) {
      // A format with no types is made of lines, and names the line itself.
      if (open.rowIndex() == 0 || value.shape().isUntyped()) {
        throw e;
      }
      String place = " (row " + (open.rowIndex() + 1) + " of its record)";
      throw new BadRowException(e.column(), e.reason().map(why -> why + place), e.conflict());
    }
  }

  private void route(Row value) {
    RecordParts parts = Objects.requireNonNull(record);
    addExtrasOfEvents(value);
    if (isFirstOfRun) {
      inspect(parts, value);
      addExtrasOfEvents(value);
    }
    if (open.rowIndex() > 0 && stream.isRecognised()) {
      throw new BadRowException("the message holds several change events; send each as a record");
    }
    Kind kind = stream.kindOf(value);
    if (kind == Kind.NOTICE) {
      return;
    }
    if (fixedTable == null || assembler == null) {
      Target found = find(tableOf(value, kind), TableNeed.Kind.COLUMNS);
      if (found == null) {
        return;
      }
      assembler = assemblerOf(found);
    }
    Target target = assembler.target();
    Row row = stream.isRecognised() ? value : assembler.prepare(value);
    if (!stream.concerns(target)) {
      takeRow(row);
      return;
    }
    if (!hasFittingRules(target)) {
      return;
    }
    if (topicsTable != null && !topicsTable.equals(target.name())) {
      topicsTable = null;
    }
    envelope = kind == Kind.WHOLE ? value : null;
    if (!stream.read(row, kind, parts, target, rowTaker)) {
      tables.warn(
          new Warning(
              target.name(),
              null,
              "a truncate event was skipped; set "
                  + WriteRules.TRUNCATE_ENABLED
                  + "=true to apply such events"));
    }
  }

  private void addExtrasOfEvents(Row value) {
    if (value.extras() != null) {
      value.extras().addToShape(stream::needsField);
    }
  }

  private void inspect(RecordParts parts, Row value) {
    isFirstOfRun = false;
    stream.inspect(parts, value);
    if (stream.isRecognised()) {
      open.readEventKeysAs(rules.eventKeyFormat());
    }
  }

  private TableName tableOf(Row value, Kind kind) {
    if (fixedTable != null) {
      return fixedTable;
    }
    if (!expectsEvents || kind == Kind.WHOLE) {
      return routing.tableOf(value.message());
    }
    if (topicsTable == null) {
      throw new BadRowException(
          "its table is unknown: it is not a whole Debezium change event, and its topic"
              + " is not named prefix.schema.table; name the table in topic.table.map, or use"
              + " ${topic} in table.name.format");
    }
    return topicsTable;
  }

  private void takeRow(Row value) {
    if (need != null) {
      return;
    }
    RowAssembler current = Objects.requireNonNull(assembler);
    if (value.operation() == Operation.TRUNCATE && !Objects.requireNonNull(record).isWholeTopic()) {
      throw new FatalException(
          "A truncate event cannot be ordered against the records of other partitions,"
              + " and this topic has several partitions. Empty the table by hand and set "
              + WriteRules.TRUNCATE_ENABLED
              + "=false, or use topics of one partition.");
    }
    Row row = value;
    if (!current.passesOn(value)) {
      open.open(Objects.requireNonNull(record), value, envelope);
      row = current.assemble(open);
    }
    stream.decode(row, current.target());
    renames.check(row, current.target(), stream.isRecognised());
    current.checkOrder(row, open);
    need = tables.write(current.target(), row);
  }

  private List<String> keyFieldsOf(Row value) {
    RowAssembler current = Objects.requireNonNull(assembler);
    open.open(Objects.requireNonNull(record), value, envelope);
    List<String> key = current.assemble(open).shape().key();
    return key.isEmpty() ? current.target().primaryKey() : key;
  }

  private RowAssembler assemblerOf(Target target) {
    RowAssembler known = assemblers.get(target.name());
    if (known == null || known.target() != target) {
      known = new RowAssembler(target, expectsEvents);
      assemblers.put(target.name(), known);
    }
    return known;
  }
}
