package io.penstock.engine.record;

import io.penstock.engine.bind.Target;
import io.penstock.engine.bind.WriteRules;
import io.penstock.spi.type.NameMatcher;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Decides by name what becomes of the fields of a value, for one table. It is immutable. */
final class FieldSelection {
  /** What becomes of a field that fills no column. */
  enum Leftover {
    DROPPED,
    /** It goes into the column for unknown fields. */
    GATHERED,
    /** It stays in the row, whose binding adds a column, ignores it or rejects the record. */
    KEPT
  }

  private final Target target;
  private final MappingRules mapping;
  private final WriteRules writes;

  /** The columns that something other than a field of the value fills. */
  private final List<String> takenColumns = new ArrayList<>();

  FieldSelection(Target target, MappingRules mapping) {
    this.target = target;
    this.mapping = mapping;
    this.writes = target.rules().writes();
    mapping.sources().forEach(source -> takenColumns.add(source.column()));
    if (writes.softDeleteColumn() != null) {
      takenColumns.add(writes.softDeleteColumn());
    }
    if (mapping.unknownColumn() != null) {
      takenColumns.add(mapping.unknownColumn());
    }
    if (writes.keyMode() == WriteRules.KeyMode.RECORD_KEY) {
      takenColumns.addAll(writes.keyFields().isEmpty() ? target.primaryKey() : writes.keyFields());
    }
  }

  /** Whether two names stand for the same column, which need not exist yet. */
  boolean areSame(String one, String other) {
    return NameMatcher.areSpellingsOfOneName(columnNameOf(one), columnNameOf(other))
        && target.columnsFor(one).equals(target.columnsFor(other));
  }

  boolean isAmong(Collection<String> names, String field) {
    return names.stream().anyMatch(name -> areSame(name, field));
  }

  /** Whether the field fills a column, unless a field that matches it better is in the row. */
  boolean fillsColumn(String field) {
    List<Integer> columns = target.columnsFor(field);
    if (columns.isEmpty()) {
      return false;
    }
    String column = target.columns().get(columns.get(0)).name();
    boolean isClose = column.equalsIgnoreCase(field);
    if (!isClose && (mapping.moves(field) || (isTaken(column) && !areSame(column, field)))) {
      return false;
    }
    return isWhitelisted(field) || isAmong(target.primaryKey(), field);
  }

  boolean isTaken(String column) {
    return isAmong(takenColumns, column);
  }

  /** With {@code isOutranked}, the whitelist's name is taken to mean the better field. */
  Leftover leftoverOf(String field, boolean isOutranked) {
    boolean isWanted =
        isOutranked
            ? mapping.whitelist().isEmpty() || mapping.whitelist().contains(field)
            : isWhitelisted(field);
    if (!isWanted || mapping.moves(field)) {
      return Leftover.DROPPED;
    }
    if (mapping.unknownColumn() != null && target.table() != null) {
      return Leftover.GATHERED;
    }
    return mapping.keepsWholeValue() ? Leftover.DROPPED : Leftover.KEPT;
  }

  /** Whether a column or a setting refers to the field. */
  boolean isKnown(String field) {
    return !target.columnsFor(field).isEmpty()
        || mapping.reads(field)
        || (!mapping.whitelist().isEmpty() && isWhitelisted(field))
        || (!writes.keyFields().isEmpty() && isAmong(writes.keyFields(), field));
  }

  private boolean isWhitelisted(String field) {
    return mapping.whitelist().isEmpty() || isAmong(mapping.whitelist(), field);
  }

  private String columnNameOf(String field) {
    return target.rules().fields().newColumnName(field);
  }
}
