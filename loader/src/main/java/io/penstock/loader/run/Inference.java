package io.penstock.loader.run;

import io.penstock.engine.bind.FieldRules;
import io.penstock.engine.convert.Conversions;
import io.penstock.engine.convert.infer.InferredTypes;
import io.penstock.engine.convert.infer.TypeInference;
import io.penstock.loader.input.LoadRecord;
import io.penstock.spi.config.Settings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.format.Format;
import io.penstock.spi.format.RowReader;
import io.penstock.spi.row.Row;
import io.penstock.spi.row.Typing;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Runs the type inference over a sample of the input, and notices the columns that need a flag. */
final class Inference {
  /** Spellings that only a flag can settle, by that flag. */
  private static final Map<String, Pattern> UNSETTLED =
      Map.of(
          Conversions.NUMBER_STYLE,
              Pattern.compile("-?(?:0|[1-9]\\d*+)(?:[.,\\u00A0\\u202F]\\d++){0,6}"),
          Conversions.DATE_STYLE, Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1\\d{4}(?: .*)?"));

  private final InferredTypes inferredTypes;
  private final RowReader reader;
  private final Map<String, Candidate> columns = new LinkedHashMap<>();
  private final Consumer<Row> observer = this::observe;
  private Supplier<String> advice = () -> "";

  Inference(InferredTypes inferredTypes, Format format) {
    this.inferredTypes = inferredTypes;
    this.reader = format.reader(List.of());
  }

  void observe(LoadRecord record) {
    advice = record.form().advice();
    try {
      if (record.value() != null) {
        reader.read(record, observer);
      }
    } catch (BadRowException rejectedLater) {
      // It says nothing of the types, unless it shows that other rows may be misread.
      if (rejectedLater.reason().redacted().contains("--number-style")) {
        throw new FatalException(
            record.place() + ": " + rejectedLater.explanation().withValues() + ".");
      }
    }
  }

  /** The types of the fields that have none of their own. */
  Map<String, DataType> types() {
    Map<String, DataType> types = new LinkedHashMap<>();
    columns.forEach(
        (name, column) -> {
          DataType type = column.inference.type();
          // A member of JSON that has only been null may wait for a value. A header's name cannot.
          if (type != null || column.isUntyped) {
            types.put(name, Objects.requireNonNullElse(type, DataType.TEXT));
          }
        });
    return types;
  }

  /**
   * Fails if a column would be text only for want of a style, since the table could not be fixed by
   * giving one.
   */
  void requireSettled(Settings settings) {
    Set<String> hinted = settings.perColumn(FieldRules.TYPE_HINT).keySet();
    columns.forEach(
        (name, column) -> {
          if (column.isUntyped
              && !inferredTypes.limits().avoided().contains(TypeKind.DECIMAL)
              && DataType.TEXT.equals(column.inference.type())
              && hinted.stream().noneMatch(name::equalsIgnoreCase)) {
            for (String style : column.unsettled) {
              if (style.equals(Conversions.DATE_STYLE) || column.hasComma) {
                throw new FatalException(
                    "Column \"%s\" looks like numbers or dates that can be read in more than one way. Give the %s that fits, or --set column.%1$s.type=text.%s"
                        .formatted(
                            name,
                            style,
                            advice.get().isEmpty() ? "" : " The file needs " + advice.get() + "."));
              }
            }
          }
        });
  }

  private void observe(Row row) {
    for (int i = 0; i < row.shape().size(); i++) {
      Value value = row.value(i);
      if (row.shape().declaration(i) == null && value.kind() != ValueKind.ABSENT) {
        Typing typing = row.shape().typingOf(i);
        columns
            .computeIfAbsent(row.shape().names().get(i), name -> new Candidate(name, typing))
            .observe(value);
      }
    }
  }

  private final class Candidate {
    final TypeInference inference;
    final boolean isUntyped;

    /** The styles under which every value might be read. */
    final Set<String> unsettled = new HashSet<>(UNSETTLED.keySet());

    boolean hasComma;

    Candidate(String name, Typing typing) {
      inference = new TypeInference(inferredTypes, name, typing);
      isUntyped = typing == Typing.NONE;
    }

    void observe(Value value) {
      inference.observe(value);
      if (value.kind() == ValueKind.TEXT && !value.isNullUnlessText() && !unsettled.isEmpty()) {
        String text = value.asString();
        hasComma |= text.contains(",");
        unsettled.removeIf(
            style -> !Objects.requireNonNull(UNSETTLED.get(style)).matcher(text).matches());
      }
    }
  }
}
