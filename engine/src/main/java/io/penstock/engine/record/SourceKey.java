package io.penstock.engine.record;

import io.penstock.engine.bind.Target;
import io.penstock.engine.record.ColumnSource.Part;
import io.penstock.engine.record.debezium.UnwrappedRows;
import io.penstock.spi.format.Format;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that identify a change event's row. They are those of the event's key, since
 * the target's primary key may hold others, such as a partitioning date, that an update can change.
 */
public final class SourceKey {
  /** Debezium's topic router adds a field to the key, to keep the merged tables apart. */
  private static final String ADDED_KEY_FIELD = "__dbz__";

  private static final Set<String> NAMES_OF_THE_SOURCE = Set.of("name", "db", "schema", "table");

  private final Target target;
  private final MappingRules mapping;
  private final OpenRecord example;

  SourceKey(Target target, MappingRules mapping, OpenRecord example) {
    this.target = target;
    this.mapping = mapping;
    this.example = example;
  }

  /**
   * For each field of the key, its name in the assembled row and its index in the key. It is empty
   * if the table cannot hold the key, and its primary key must serve instead.
   */
  Map<String, Integer> fields() {
    Row key = example.key();
    if (key.shape().names().equals(List.of(Format.SCALAR))) {
      return Map.of();
    }
    Map<String, Integer> fields = new LinkedHashMap<>();
    for (int field = 0; field < key.shape().size(); field++) {
      if (key.value(field).kind() == ValueKind.ABSENT) {
        continue;
      }
      String name = nameInRow(key.shape().names().get(field));
      if (target.primaryKey().isEmpty() || isWritable(name)) {
        fields.put(name, field);
      } else if (!name.startsWith(ADDED_KEY_FIELD)) {
        return Map.of();
      }
    }
    return fields;
  }

  /**
   * The columns of the primary key that say where or when an event arose. They keep apart the rows
   * of several sources, or the versions of a row, so they identify it too.
   */
  Stream<String> qualifiers() {
    return target.primaryKey().stream()
        .filter(
            column ->
                mapping.sources().stream()
                        .anyMatch(source -> isMetadata(source) && fills(source.column(), column))
                    || example.value().shape().names().stream()
                        .anyMatch(field -> isAdded(field) && fills(field, column)));
  }

  /** The column of the primary key that tells which source table a row is from, or null. */
  public static @Nullable String columnNamingTheSource(Target target, MappingRules mapping) {
    List<Integer> naming =
        mapping.sources().stream()
            .filter(SourceKey::namesTheSource)
            .flatMap(source -> target.columnsFor(source.column()).stream())
            .toList();
    return target.primaryKey().stream()
        .filter(
            column ->
                column.startsWith(ADDED_KEY_FIELD) || naming.containsAll(target.columnsFor(column)))
        .findFirst()
        .orElse(null);
  }

  /** Whether a transform added this field to an unwrapped row. */
  boolean isAdded(String field) {
    return example.envelope().shape().size() == 0 && UnwrappedRows.isAddedField(field);
  }

  /** Whether a delete has the same value for this column as the event that wrote its row. */
  static boolean isSameInDelete(ColumnSource source) {
    return source.part() == Part.VALUE || namesTheSource(source);
  }

  private static boolean namesTheSource(ColumnSource source) {
    List<String> path = source.path();
    return source.part() == Part.TOPIC
        || (source.part() == Part.ENVELOPE
            && path.size() == 2
            && path.get(0).equals("source")
            && NAMES_OF_THE_SOURCE.contains(path.get(1)));
  }

  private boolean isMetadata(ColumnSource source) {
    String first = source.path().isEmpty() ? "" : source.path().get(0);
    return switch (source.part()) {
      case VALUE -> isAdded(first);
      case ENVELOPE -> !first.equals("before") && !first.equals("after");
      default -> true;
    };
  }

  /** The field's own name, unless a setting sends it to a column of another name. */
  private String nameInRow(String keyField) {
    if (isWritable(keyField)) {
      return keyField;
    }
    return mapping.sources().stream()
        .filter(source -> source.part() == Part.KEY || source.part() == Part.VALUE)
        .filter(source -> source.path().equals(List.of(keyField)))
        .map(ColumnSource::column)
        .findFirst()
        .orElse(keyField);
  }

  private boolean isWritable(String field) {
    return target.columnsFor(field).stream()
        .anyMatch(column -> target.columns().get(column).fill() != Column.Fill.GENERATED);
  }

  private boolean fills(String field, String column) {
    return target.columnsFor(field).equals(target.columnsFor(column));
  }
}
