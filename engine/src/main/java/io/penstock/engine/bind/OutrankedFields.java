package io.penstock.engine.bind;

import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.ValueKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the fields that lose their column to a field that matches it better, as {@code _id} loses
 * {@code id} to {@code id}. Such a field counts as one with no column. Without a schema that is
 * decided for each row, since the shape also has the names that other records brought.
 */
public final class OutrankedFields {
  private static final int[] NONE = {};

  private final boolean hasSchema;
  private final int[][] betterFields;

  public OutrankedFields(Shape shape, Target target) {
    hasSchema = shape.isDeclared();
    betterFields = new int[shape.size()][];
    Map<Integer, List<Integer>> closeFieldsByColumn = new HashMap<>();
    Map<Integer, Integer> columnsOfLooseFields = new HashMap<>();
    for (int field = 0; field < shape.size(); field++) {
      betterFields[field] = NONE;
      String name = shape.names().get(field);
      for (int column : target.columnsFor(name)) {
        if (target.columns().get(column).name().equalsIgnoreCase(name)) {
          closeFieldsByColumn.computeIfAbsent(column, c -> new ArrayList<>()).add(field);
        } else {
          columnsOfLooseFields.put(field, column);
        }
      }
    }
    columnsOfLooseFields.forEach(
        (field, column) ->
            betterFields[field] =
                closeFieldsByColumn.getOrDefault(column, List.of()).stream()
                    .mapToInt(Integer::intValue)
                    .toArray());
  }

  /** Whether the field is outranked in any row of the shape. */
  public boolean mayInclude(int field) {
    return betterFields[field].length > 0;
  }

  /** Whether the field is outranked in every row of the shape. */
  public boolean alwaysInclude(int field) {
    return hasSchema && mayInclude(field);
  }

  public boolean include(int field, Row row) {
    for (int better : betterFields[field]) {
      if (hasSchema || row.value(better).kind() != ValueKind.ABSENT) {
        return true;
      }
    }
    return false;
  }
}
