package io.penstock.engine.bind;

import io.penstock.spi.format.nested.Nesting;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.NameMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the columns that a table lacks for some rows. Spellings of one name share a column, as they
 * will once it exists, unless one row has them side by side.
 */
final class NewColumnNames {
  private final Target target;
  private final FieldRules rules;
  private final Map<String, List<String>> chosenByLooseName = new HashMap<>();
  private @Nullable Shape shape;
  private @Nullable OutrankedFields outranked;

  NewColumnNames(Target target) {
    this.target = target;
    this.rules = target.rules().fields();
  }

  /** The name of the new column for each of the row's fields that needs one, in their order. */
  Map<Integer, String> of(Row row) {
    if (row.shape() != shape || outranked == null) {
      shape = row.shape();
      outranked = new OutrankedFields(shape, target);
    }
    Map<Integer, String> names = new LinkedHashMap<>();
    Map<String, Integer> spellingsInRow = new HashMap<>();
    for (int field = 0; field < shape.size(); field++) {
      String name = shape.names().get(field);
      if ((row.value(field).kind() != ValueKind.ABSENT || shape.declaration(field) != null)
          && (target.columnsFor(name).isEmpty() || outranked.include(field, row))
          && target.newColumnProblem(name) == null) {
        String column = rules.newColumnName(name);
        names.put(field, column);
        spellingsInRow.merge(NameMatcher.loosen(column), 1, Integer::sum);
      }
    }
    names.replaceAll(
        (field, name) ->
            choose(name, spellingsInRow.getOrDefault(NameMatcher.loosen(name), 0) > 1));
    return names;
  }

  /** The new column that a field of this name will fill, or null if none has been chosen. */
  @Nullable String find(String field) {
    String name = rules.newColumnName(field);
    List<String> chosen = chosenByLooseName.getOrDefault(NameMatcher.loosen(name), List.of());
    int index = new NameMatcher(chosen).indexOf(name);
    return index == NameMatcher.NONE ? null : chosen.get(index);
  }

  /** Whether flattening has made columns of the members of an object with this name. */
  boolean hasMembers(String column) {
    return Nesting.from(target.rules().settings()).flattens()
        && chosenByLooseName.values().stream()
            .flatMap(List::stream)
            .anyMatch(other -> other.startsWith(column + Nesting.SEPARATOR));
  }

  private String choose(String name, boolean needsOwnColumn) {
    List<String> chosen =
        chosenByLooseName.computeIfAbsent(NameMatcher.loosen(name), loose -> new ArrayList<>());
    if (chosen.contains(name)) {
      return name;
    }
    String shared = find(name);
    if (shared != null && (!needsOwnColumn || shared.equalsIgnoreCase(name))) {
      return shared;
    }
    chosen.add(name);
    return name;
  }
}
