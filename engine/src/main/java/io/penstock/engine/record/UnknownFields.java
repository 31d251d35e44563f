package io.penstock.engine.record;

import io.penstock.engine.bind.FieldRules;
import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.spi.cache.RecentlyUsed;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.format.Format;
import io.penstock.spi.row.ExtraFields;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Change;
import io.penstock.spi.store.Column;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks a value's fields that one table has no columns for. It belongs to one thread. */
final class UnknownFields {
  private static final int MAX_LISTED = 5;
  private static final int MAX_SHAPES = 64;

  private final Target target;
  private final MappingRules mapping;
  private final FieldSelection selection;
  private final Predicate<String> isNeeded;
  private final boolean rejectsUnknown;
  private final boolean requiresMatch;
  private final Map<Shape, int[]> matchingFieldsByShape = new RecentlyUsed<>(MAX_SHAPES);
  private @Nullable Shape shape;
  private int[] matchingFields = {};

  /** {@code alsoNeeded} tells the fields that count though they have no column. */
  UnknownFields(
      Target target, MappingRules mapping, FieldSelection selection, Predicate<String> alsoNeeded) {
    this.target = target;
    this.mapping = mapping;
    this.selection = selection;
    FieldRules rules = target.rules().fields();
    boolean getsColumns = target.table() == null || rules.addsColumns();
    boolean losesUnknown =
        !getsColumns
            && mapping.unknownColumn() == null
            && !mapping.keepsWholeValue()
            && target.rules().writes().mode() != Change.Action.DELETE;
    isNeeded =
        getsColumns && mapping.whitelist().isEmpty()
            ? field -> true
            : alsoNeeded.or(selection::isKnown).or(Format.SCALAR::equals);
    rejectsUnknown = losesUnknown && !rules.ignoresUnknown() && mapping.whitelist().isEmpty();
    requiresMatch = losesUnknown && !mapping.readsFlattenedObjects() && expectsFields();
  }

  /** Moves the extra fields that something needs into the row's shape, and checks the others. */
  void resolveExtras(Row value) {
    ExtraFields extras = value.extras();
    if (extras == null) {
      return;
    }
    extras.addToShape(isNeeded);
    for (int i = 0; rejectsUnknown && i < extras.size(); i++) {
      if (!extras.value(i).isMissing()) {
        throw new BadRowException(extras.name(i), Reason.plain(FieldRules.NO_COLUMN));
      }
    }
  }

  /** Rejects a value that has fields, none of which would be loaded. */
  void requireMatch(Row value) {
    if (!requiresMatch) {
      return;
    }
    if (value.shape() != shape) {
      shape = value.shape();
      matchingFields = matchingFieldsByShape.computeIfAbsent(shape, this::findMatchingFields);
    }
    for (int field : matchingFields) {
      if (value.value(field).kind() != ValueKind.ABSENT) {
        return;
      }
    }
    rejectUnmatched(value);
  }

  private int[] findMatchingFields(Shape of) {
    return IntStream.range(0, of.size()).filter(field -> isLoaded(of.names().get(field))).toArray();
  }

  private void rejectUnmatched(Row value) {
    ExtraFields extras = value.extras();
    boolean hasFields = extras != null;
    for (int field = 0; field < value.shape().size(); field++) {
      if (rejectsUnknown && !value.value(field).isMissing()) {
        // The binding rejects it for this field, or stops if the schema leaves no hope.
        return;
      }
      hasFields |= value.value(field).kind() != ValueKind.ABSENT;
    }
    if (hasFields) {
      List<String> columns = target.writableColumnNames();
      throw new BadRowException(
          Reason.plain(
              "no field of the record matches a column (%s%s); rename them, or set value.root if the row is in a nested member"
                  .formatted(
                      String.join(", ", columns.subList(0, Math.min(columns.size(), MAX_LISTED))),
                      columns.size() > MAX_LISTED ? ", ..." : "")));
    }
  }

  private boolean isLoaded(String field) {
    return selection.fillsColumn(field)
        || mapping.reads(field)
        || selection.isAmong(target.rules().writes().keyFields(), field)
        || (field.equals(Format.SCALAR) && !mapping.scalarColumn().isEmpty());
  }

  /** A table that keys, headers and defaults fill completely needs nothing from the value. */
  private boolean expectsFields() {
    boolean onlyValueFills =
        mapping.sources().isEmpty()
            && target.rules().writes().keyMode() != WriteRules.KeyMode.RECORD_KEY;
    return onlyValueFills
        || target.columns().stream()
            .anyMatch(
                column -> column.fill() == Column.Fill.NONE && !selection.isTaken(column.name()));
  }
}
