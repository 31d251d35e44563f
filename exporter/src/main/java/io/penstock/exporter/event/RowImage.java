package io.penstock.exporter.event;

import io.penstock.exporter.record.Projection;
import io.penstock.spi.export.Relation;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.format.Content;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.Field;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some of a table's columns, as a record's key or as the row in its value. One thread uses it. */
final class RowImage {
  private final List<Field> sources;
  private final int[] sourceSlots;
  private final EventColumn[] columns;
  private final boolean hasSchema;

  /** Each is made when it is first needed, which for most columns is never. */
  private final @Nullable Value[] placeholders;

  /**
   * Only the key's columns are required. An old row may hold nothing else, the log may be older
   * than a NOT NULL, and a registry accepts an optional field's coming and going.
   */
  RowImage(
      Relation table,
      List<String> names,
      Projection projection,
      boolean isEvent,
      boolean hasSchema) {
    this.hasSchema = hasSchema;
    sources = names.stream().map(table::field).toList();
    sourceSlots = sources.stream().mapToInt(table.fields()::indexOf).toArray();
    placeholders = new Value[sources.size()];
    columns = new EventColumn[sources.size()];
    for (int i = 0; i < columns.length; i++) {
      Field source = sources.get(i);
      boolean isRequired = !source.nullable() && projection.key().contains(source.name());
      Field field = new Field(source.name(), source.type(), !isRequired);
      if (projection.asText().contains(field.name())) {
        columns[i] = EventColumn.asText(field, null);
      } else if (isEvent) {
        String type = table.typeOfText(field.name());
        columns[i] =
            hasSchema
                ? DebeziumTypes.withSchema(field, type)
                : DebeziumTypes.withoutSchema(field, type);
      } else {
        columns[i] = EventColumn.unchanged(field);
      }
    }
  }

  int size() {
    return columns.length;
  }

  List<Field> fields() {
    return Stream.of(columns).map(EventColumn::field).toList();
  }

  /** Its fields, if they are put in the slots from this one on. */
  List<Content> contents(int firstSlot) {
    return Content.slots(IntStream.range(firstSlot, firstSlot + size()).boxed().toList());
  }

  /** Fills slots from a new row, in which an absent value is large and unchanged. */
  void fillNew(Row from, Row into, int firstSlot) {
    for (int i = 0; i < columns.length; i++) {
      Value value = from.value(sourceSlots[i]);
      if (value.kind() == ValueKind.ABSENT) {
        into.value(firstSlot + i).copyFrom(placeholder(i));
      } else {
        convert(i, value, into.value(firstSlot + i));
      }
    }
  }

  /** Fills slots from an old row, in which an absent value is unknown, and becomes null. */
  void fillOld(Row from, Row into, int firstSlot) {
    for (int i = 0; i < columns.length; i++) {
      convert(i, from.value(sourceSlots[i]), into.value(firstSlot + i));
    }
  }

  /** The name of a column whose value the row lacks, or null if it has them all. */
  @Nullable String absentIn(Row row) {
    for (int i = 0; i < columns.length; i++) {
      if (row.value(sourceSlots[i]).kind() == ValueKind.ABSENT) {
        return sources.get(i).name();
      }
    }
    return null;
  }

  private void convert(int column, Value from, Value into) {
    try {
      columns[column].convert(from, into);
    } catch (BadRowException e) {
      throw e.inColumn(sources.get(column).name());
    }
  }

  private Value placeholder(int column) {
    Value placeholder = placeholders[column];
    if (placeholder == null) {
      placeholder = Placeholders.of(sources.get(column).type(), columns[column], hasSchema);
      placeholders[column] = placeholder;
    }
    return placeholder;
  }
}
