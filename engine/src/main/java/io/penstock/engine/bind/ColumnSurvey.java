package io.penstock.engine.bind;

import io.penstock.engine.convert.infer.TypeInference;
import io.penstock.spi.row.Operation;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Shape;
import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the columns that a table needs for some rows, and their types. */
public final class ColumnSurvey {
  private static final class Candidate {
    final String name;
    final TypeInference inference;
    final @Nullable DataType sampled;
    @Nullable Field declared;

    Candidate(String name, TypeInference inference, @Nullable DataType sampled) {
      this.name = name;
      this.inference = inference;
      this.sampled = sampled;
    }
  }

  private final Target target;
  private final FieldRules rules;

  private final NewColumnNames columnNames;
  private final Map<String, Candidate> candidates = new LinkedHashMap<>();

  private List<String> key = List.of();

  public ColumnSurvey(Target target) {
    this.target = target;
    this.rules = target.rules().fields();
    this.columnNames = new NewColumnNames(target);
  }

  public void observe(Row row) {
    if (row.operation() == Operation.DELETE || row.operation() == Operation.TRUNCATE) {
      return;
    }
    Shape shape = row.shape();
    key = key.isEmpty() ? shape.key() : key;
    for (Map.Entry<Integer, String> column : columnNames.of(row).entrySet()) {
      int field = column.getKey();
      Value value = row.value(field);
      Field declared = shape.declaration(field);
      Candidate candidate =
          candidates.computeIfAbsent(
              column.getValue(),
              name ->
                  new Candidate(
                      name,
                      new TypeInference(
                          target.rules().inferredTypes(), name, shape.typingOf(field)),
                      target.rules().inferredTypes().sampled().get(shape.names().get(field))));
      if (candidate.declared == null) {
        candidate.declared = declared;
      }
      if (declared == null && !value.isMissing()) {
        candidate.inference.observe(value);
      }
    }
  }

  public List<Field> missingColumns() {
    // A field seen only as null waits for a real value, if its column can still be added then.
    List<Field> typed = fields(rules.addsColumns() ? null : DataType.TEXT);
    return typed.isEmpty() && target.table() == null ? fields(DataType.TEXT) : typed;
  }

  /** The primary key for a new table. */
  public List<String> key() {
    return key.stream().map(columnNames::find).filter(Objects::nonNull).toList();
  }

  private List<Field> fields(@Nullable DataType typeOfNulls) {
    List<Field> fields = new ArrayList<>();
    List<String> keyColumns = key();
    for (Candidate candidate : candidates.values()) {
      Field declared = candidate.declared;
      DataType inferred =
          candidate.sampled != null ? candidate.sampled : candidate.inference.type();
      boolean isKey = keyColumns.contains(candidate.name);
      if (inferred != null) {
        inferred = Headroom.typeFor(target.rules(), candidate.name, inferred, isKey);
      }
      DataType found = declared != null ? declared.type() : inferred;
      DataType hint = rules.typeHint(candidate.name);
      if (hint != null
          || found != null
          || (typeOfNulls != null && !columnNames.hasMembers(candidate.name))) {
        DataType type = hint != null ? hint : Objects.requireNonNullElse(found, typeOfNulls);
        boolean nullable = (declared == null || declared.nullable()) && !isKey;
        boolean marked =
            target.rules().inferredTypes().needsMark(type, hint != null || declared != null);
        fields.add(new Field(candidate.name, type, nullable, marked));
      }
    }
    return fields;
  }
}
