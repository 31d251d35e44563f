package io.penstock.engine.record.debezium;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.record.ColumnSource;
import io.penstock.engine.record.ColumnSource.Part;
import io.penstock.engine.record.MappingRules;
import io.penstock.engine.record.RecordParts;
import io.penstock.engine.record.SourceKey;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.store.Change;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one table's settings mean for change events, whole or unwrapped. One thread uses it. */
final class EventTable {
  private static final Set<List<String>> LSN_FIELDS =
      Set.of(List.of("source", "lsn"), List.of("__lsn"), List.of("__source_lsn"));

  private final Target target;
  private final WriteRules writes;
  private final MappingRules mapping;
  private final ChangeEventSettings settings;
  private final @Nullable ColumnSource version;
  private final boolean storesDeletedFlag;
  private final EncodedValues encodedValues;
  private final AmbiguousNulls ambiguousNulls;
  private final Map<Shape, Boolean> shapesWithPrimaryKey = new RecentlyUsed<>();

  EventTable(Target target, ChangeEventSettings settings) {
    this.target = target;
    this.settings = settings;
    writes = target.rules().writes();
    mapping = MappingRules.from(target.rules(), settings.enabled());
    version = sourceOf(writes.versionColumn());
    storesDeletedFlag = findsColumnForDeletedFlag();
    encodedValues = new EncodedValues(target, mapping);
    ambiguousNulls = new AmbiguousNulls(target);
  }

  Target target() {
    return target;
  }

  WriteRules writes() {
    return writes;
  }

  EncodedValues encodedValues() {
    return encodedValues;
  }

  /** Checks the new row of an update that PostgreSQL sent without its old one. */
  void requireRealNulls(Row row, boolean changesKey) {
    if (!settings.storesAmbiguousNulls()) {
      ambiguousNulls.check(row, changesKey);
    }
  }

  boolean appliesDeletes() {
    return writes.deletes() || writes.mode() == Change.Action.DELETE;
  }

  /** Whether the user has set the key, and so has chosen what its default would leave open. */
  boolean isChosen(String setting) {
    return target.rules().settings().isGiven(setting);
  }

  /** Whether the {@code __deleted} field of unwrapped rows ends up in a column. */
  boolean storesDeletedFlag() {
    return storesDeletedFlag;
  }

  /** Whether nothing but its values can identify the row of this record. */
  boolean lacksKey(Row row, RecordParts record) {
    return writes.keyMode() == WriteRules.KeyMode.NONE
        && record.keyPayload().value() == null
        && !fillsPrimaryKey(row.shape());
  }

  /** A truncate of one source must not remove the rows of the others. */
  void requireOneSource() {
    String column = SourceKey.columnNamingTheSource(target, mapping);
    if (column != null) {
      throw new FatalException(
          "A source of table %s was truncated, and column \"%s\" of its primary key shows that it merges several. Delete that source's rows by hand, and set %s=false."
              .formatted(target.name(), column, WriteRules.TRUNCATE_ENABLED));
    }
  }

  boolean takesVersionFromEnvelope() {
    return version != null && version.part() == Part.ENVELOPE;
  }

  boolean takesVersionFromLsn() {
    return version != null && LSN_FIELDS.contains(version.path());
  }

  FatalException lsnIsNoVersion(String occasion) {
    return new FatalException(
        "Table %s takes its version from PostgreSQL's lsn, and %s. A transaction that was open during a snapshot has a lower lsn than the snapshot's rows, so its changes would be lost. Remove version.column, since a key's events come in order, or take it from a column of the source table."
            .formatted(target.name(), occasion));
  }

  /** The operation for a row from which the placeholders of unchanged values were cleared. */
  Operation incompleteWrite() {
    return settings.requiresEarlierRow() ? Operation.AMEND : Operation.PUT_INCOMPLETE;
  }

  /**
   * Makes a delete of an old row. By default PostgreSQL's has only its key, and filler that must
   * not pass for a version. A field that a transform took from the envelope is no filler.
   */
  Row asDelete(Row old, RecordParts record) {
    for (int field = 0;
        version != null && !lacksKey(old, record) && field < old.shape().size();
        field++) {
      String name = old.shape().names().get(field);
      if (name.equalsIgnoreCase(version.column()) && !UnwrappedRows.isAddedField(name)) {
        old.value(field).setAbsent();
      }
    }
    old.operation(Operation.DELETE);
    return old;
  }

  private boolean fillsPrimaryKey(Shape shape) {
    return shapesWithPrimaryKey.computeIfAbsent(shape, target::hasPrimaryKeyIn);
  }

  private @Nullable ColumnSource sourceOf(@Nullable String column) {
    if (column == null) {
      return null;
    }
    return mapping.sources().stream()
        .filter(source -> source.column().equalsIgnoreCase(column))
        .findFirst()
        .orElse(new ColumnSource(column, Part.VALUE, List.of(column)));
  }

  private boolean findsColumnForDeletedFlag() {
    String flag = UnwrappedRows.DELETED;
    if (mapping.sources().stream().anyMatch(source -> source.path().equals(List.of(flag)))) {
      return true;
    }
    if (!mapping.whitelist().isEmpty() && !mapping.whitelist().contains(flag)) {
      return false;
    }
    boolean addsColumns = target.table() == null || target.rules().fields().addsColumns();
    boolean keepsAnyField =
        addsColumns || mapping.unknownColumn() != null || mapping.keepsWholeValue();
    boolean keepsDeletedRows =
        !appliesDeletes()
            && (writes.mode() == Change.Action.INSERT || isChosen(WriteRules.DELETE_ENABLED));
    return !target.columnsFor(flag).isEmpty() || (keepsAnyField && keepsDeletedRows);
  }
}
