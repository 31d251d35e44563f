package io.penstock.stores.parquet.export;

import io.penstock.spi.export.Relation;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How one file's rows become rows of its table. Names match in any case, as they do for readers.
 */
final class FileColumns {
  private record Step(String column, int slot, Consumer<Value> change) {}

  private final String url;
  private final List<String> names = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  /**
   * The constants, such as the values in its folders' names, fill the columns that the file lacks.
   */
  FileColumns(
      String url,
      List<Field> inFile,
      Map<String, Optional<String>> constants,
      Relation relation,
      List<String> wanted) {
    this.url = url;
    Map<String, Field> fields =
        inFile.stream().collect(Collectors.toMap(Field::name, field -> field));
    for (String column : wanted) {
      DataType type = relation.field(column).type();
      String name = spellingOf(column, fields.keySet(), relation);
      Field found = fields.get(name);
      try {
        Optional<Consumer<Value>> change =
            found != null
                ? Fitting.between(found.type(), type)
                : constants
                    .getOrDefault(
                        spellingOf(column, constants.keySet(), relation), Optional.empty())
                    .map(text -> Fitting.parse(text, type))
                    .map(constant -> value -> value.copyFrom(constant));
        change.ifPresent(present -> steps.add(new Step(column, names.size(), present)));
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
        throw misfit(column, e.getMessage());
      }
      names.add(name);
    }
    if (wanted.containsAll(relation.names())) {
      for (Field field : inFile) {
        if (!names.contains(field.name())) {
          throw misfit(
              field.name(),
              "the table has no such column. Add it in _schema, or name the columns to export");
        }
      }
    }
  }

  /** The wanted columns as the file spells them. */
  List<String> names() {
    return names;
  }

  void fit(Row row) {
    for (Step step : steps) {
      try {
        step.change().accept(row.value(step.slot()));
      } catch (IllegalArgumentException e) {
        throw misfit(step.column(), e.getMessage());
      }
    }
  }

  private static String spellingOf(String column, Set<String> spellings, Relation relation) {
    return spellings.contains(column)
        ? column
        : spellings.stream()
            .filter(name -> name.equalsIgnoreCase(column) && !relation.names().contains(name))
            .findFirst()
            .orElse(column);
  }

  private FatalException misfit(String column, @Nullable String reason) {
    return new FatalException(
        "Column \"%s\" of %s does not fit its table: %s.".formatted(column, url, reason));
  }
}
