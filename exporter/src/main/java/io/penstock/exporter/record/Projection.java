package io.penstock.exporter.record;

import io.penstock.exporter.ExportJob;
import io.penstock.exporter.ExportSettings;
import io.penstock.exporter.Mode;
import io.penstock.exporter.Ordering;
import io.penstock.spi.export.Relation;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which columns go where.
 *
 * @param read those of the value, and then any others that the key or the order needs
 * @param asText those that are exported as text
 */
public record Projection(
    List<String> read, List<String> value, List<String> key, List<String> asText) {
  public static Projection of(ExportJob job, Relation relation, Ordering ordering) {
    return of(job, relation, ordering.columns());
  }

  public static Projection of(ExportJob job, Relation relation, List<String> order) {
    List<String> value = chosen(job, relation, ExportSettings.COLUMNS, relation.names());
    List<String> key =
        job.keyFormat == null
            ? List.of()
            : chosen(job, relation, ExportSettings.KEY_COLUMNS, relation.key());
    if (value.isEmpty()) {
      throw new FatalException("There are no columns in " + relation.selection() + ".");
    }
    // In a log, a table with no primary key may be keyed by any of its columns.
    List<String> others =
        job.mode() == Mode.LOG && relation.key().isEmpty() ? relation.names() : List.of();
    List<String> read =
        Stream.of(value, key, order, others).flatMap(List::stream).distinct().toList();
    List<String> asText =
        job.settings.columns(ExportSettings.TEXT_COLUMNS).stream().filter(read::contains).toList();
    return new Projection(read, value, key, asText);
  }

  /** Some of the columns, with the types in which they are exported. */
  public List<Field> fields(Relation relation, List<String> names) {
    return names.stream()
        .map(relation::field)
        .map(
            field ->
                asText.contains(field.name())
                    ? new Field(field.name(), DataType.TEXT, field.nullable())
                    : field)
        .toList();
  }

  List<Integer> slots(List<String> columns) {
    return columns.stream().map(read::indexOf).toList();
  }

  public int[] slotArray(List<String> columns) {
    return columns.stream().mapToInt(read::indexOf).toArray();
  }

  private static List<String> chosen(
      ExportJob job, Relation relation, String setting, List<String> otherwise) {
    List<String> names = job.settings.columns(setting);
    return names.isEmpty()
        ? otherwise.stream().filter(name -> !relation.hidden().contains(name)).toList()
        : names.stream().map(n -> relation.field(n).name()).toList();
  }
}
