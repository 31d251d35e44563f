package io.penstock.engine.record;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.engine.bind.WriteRules.KeyMode;
import io.penstock.engine.record.ColumnSource.Part;
import io.penstock.engine.record.debezium.CascadeCheck;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts one table's rows together from the parts of records. It belongs to one thread. */
final class RowAssembler {
  private static final int MAX_ASSEMBLIES = 64;
  private static final BitSet NONE = new BitSet();

  private record Shapes(
      Shape value,
      @Nullable Shape key,
      Shape envelope,
      boolean usesKey,
      boolean findsOldRow,
      BitSet unusedNames) {}

  private record Planned(Shapes shapes, Assembly assembly) {}

  private final Target target;
  private final MappingRules mapping;
  private final KeyMode keyMode;
  private final boolean keyIfAny;
  private final boolean keyFillsColumns;
  private final boolean valueIsRow;
  private final boolean valueIsKey;
  private final @Nullable CascadeCheck cascades;
  private final Map<Shapes, Assembly> assemblies = new RecentlyUsed<>(MAX_ASSEMBLIES);
  private final Row assembled = new Row();
  private final SharedParts shared = new SharedParts();
  private final FieldSelection selection;
  private final UnknownFields unknownFields;
  private final @Nullable NullObjects nullObjects;
  private final @Nullable RepeatedKeys repeatedKeys;
  private final boolean readsMessage;
  private @Nullable Planned last;

  RowAssembler(Target target, boolean changeEvents) {
    WriteRules writes = target.rules().writes();
    this.target = target;
    this.mapping = MappingRules.from(target.rules(), changeEvents);
    this.keyMode = writes.keyMode();
    // A change event's key names the source's primary key.
    this.keyIfAny = target.rules().isChangeStream() && keyMode == KeyMode.NONE;
    this.cascades = CascadeCheck.of(target);
    this.keyFillsColumns = mapping.sources().stream().anyMatch(s -> s.part() == Part.KEY);
    this.valueIsKey =
        keyMode == KeyMode.RECORD_VALUE
            && writes.keyFields().isEmpty()
            && target.primaryKey().isEmpty();
    this.valueIsRow =
        keyMode == KeyMode.NONE
            && !keyIfAny
            && mapping.changesNothing()
            && writes.softDeleteColumn() == null;
    this.readsMessage = mapping.sources().stream().anyMatch(s -> s.part() == Part.MESSAGE);
    this.selection = new FieldSelection(target, mapping);
    this.nullObjects = mapping.nesting().flattens() ? new NullObjects(target) : null;
    this.repeatedKeys = RepeatedKeys.mustBeChecked(target) ? new RepeatedKeys(target) : null;
    this.unknownFields = new UnknownFields(target, mapping, selection, this::needsField);
  }

  Target target() {
    return target;
  }

  /** Checks the fields of a value that a format has read, and returns the row to go on with. */
  Row prepare(Row value) {
    unknownFields.resolveExtras(value);
    Row prepared = nullObjects == null ? value : nullObjects.expand(value);
    unknownFields.requireMatch(prepared);
    return prepared;
  }

  /** Whether a value's row is ready as it is. */
  boolean passesOn(Row value) {
    return (valueIsRow && !isBareDelete(value)) || value.operation() == Operation.TRUNCATE;
  }

  Row assemble(OpenRecord record) {
    if (cascades != null) {
      cascades.check(record);
    }
    boolean needsKey = keyMode == KeyMode.RECORD_KEY || isBareDelete(record.value());
    Shape key = needsKey || keyIfAny || keyFillsColumns ? record.key().shape() : null;
    // With no schema, a shape also has the names that other records brought.
    BitSet unusedNames = key == null ? NONE : absentIn(record.key());
    boolean hasKey = key != null && key.size() > unusedNames.cardinality();
    if (!hasKey && needsKey) {
      throw new BadRowException("the record has no key, so its row cannot be found");
    }
    boolean usesKey = hasKey && (needsKey || keyIfAny);
    boolean findsOldRow = keyIfAny && !hasKey && record.value().operation() == Operation.DELETE;
    if (!usesKey && valueIsKey) {
      unusedNames = absentIn(record.value());
    }
    Shape around = (readsMessage ? record.message() : record.envelope()).shape();
    Shapes shapes =
        new Shapes(record.value().shape(), key, around, usesKey, findsOldRow, unusedNames);
    if (last == null || !last.shapes().equals(shapes)) {
      last =
          new Planned(
              shapes,
              assemblies.computeIfAbsent(
                  shapes, unplanned -> new Assembly(target, mapping, selection, record, usesKey)));
    }
    Assembly assembly = last.assembly();
    assembly.fill(record, assembled);
    if (shared.followsAnotherRow(record)) {
      assembly.requireKeyForEachRow();
      shared.countCopy(assembly.sharedBytesIn(assembled));
    }
    return assembled;
  }

  /** Checks a finished row against the earlier rows of its message. */
  void checkOrder(Row row, OpenRecord record) {
    if (repeatedKeys != null) {
      repeatedKeys.check(row, record);
    }
  }

  void release() {
    assembled.release();
    if (nullObjects != null) {
      nullObjects.release();
    }
  }

  private boolean needsField(String field) {
    return valueIsKey || (nullObjects != null && nullObjects.mayBeObject(field));
  }

  private static boolean isBareDelete(Row value) {
    return value.operation() == Operation.DELETE && value.shape().size() == 0;
  }

  private static BitSet absentIn(Row row) {
    BitSet absent = NONE;
    for (int field = 0; field < row.shape().size(); field++) {
      if (row.value(field).kind() == ValueKind.ABSENT) {
        absent = absent.isEmpty() ? new BitSet() : absent;
        absent.set(field);
      }
    }
    return absent;
  }
}
