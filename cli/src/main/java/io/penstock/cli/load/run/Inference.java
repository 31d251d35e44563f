package io.penstock.cli.load.run;

import io.penstock.cli.load.input.LoadRecord;
import io.penstock.core.bind.FieldRules;
import io.penstock.core.config.Settings;
import io.penstock.core.convert.Conversion;
import io.penstock.core.convert.Conversions;
import io.penstock.core.convert.StoreTraits;
import io.penstock.core.failure.BadRowException;
import io.penstock.core.failure.FatalException;
import io.penstock.core.format.Format;
import io.penstock.core.format.RowReader;
import io.penstock.core.row.Row;
import io.penstock.core.row.Value;
import io.penstock.core.row.ValueKind;
import io.penstock.core.type.DataTypes;
import io.penstock.core.type.TypeKind;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Chooses the types of a new table's columns from a sample of text. It keeps as text what a type
 * would alter.
 */
final class Inference {
  /** Spellings that only a flag can settle, by that flag. */
  private static final Map<String, Pattern> UNSETTLED =
      Map.of(
          Conversions.NUMBER_STYLE,
              Pattern.compile("-?(?:0|[1-9]\\d*+)(?:[.,\\u00A0\\u202F]\\d++){0,6}"),
          Conversions.DATE_STYLE, Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1\\d{4}(?: .*)?"));

  private static final int WIDEST_EXACT_SCALE = 9;
  private static final int WIDEST_EXACT_WHOLE = 18;
  private static final int DOUBLE_DIGITS = 17;
  private static final List<String> NUMBERS = List.of("bigint", "decimal", "double");
  private static final List<String> TYPES =
      List.of("boolean", "bigint", "decimal", "double", "date", "timestamp", "timestamptz", "uuid");

  private final Conversions conversions;
  private final RowReader reader;
  private final boolean allIsText;
  private final Map<String, Candidate> columns = new LinkedHashMap<>();
  private final Value trial = new Value();
  private final Consumer<Row> observer = this::observe;

  /**
   * Unless {@code allIsText}, the format has numbers and booleans of its own, so no text is one.
   */
  Inference(Conversions conversions, Format format, boolean allIsText) {
    this.conversions = conversions;
    this.reader = format.reader(List.of());
    this.allIsText = allIsText;
  }

  void observe(LoadRecord record) {
    try {
      if (record.value() != null) {
        reader.read(record, observer);
      }
    } catch (BadRowException rejectedLater) {
      // It says nothing of the types, unless it shows that other rows may be misread.
      if (rejectedLater.reason().withValues().contains("--number-style")) {
        throw new FatalException(
            record.place() + ": " + rejectedLater.explanation().withValues() + ".");
      }
    }
  }

  /** The names of {@code column.<name>.type}, for the fields that have no type of their own. */
  Map<String, String> types() {
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach(
        (name, column) -> {
          if (!column.isTyped) {
            types.put(
                name,
                column.hasValues
                    ? column.fitting.keySet().stream().findFirst().orElse("text")
                    : "text");
          }
        });
    return types;
  }

  /**
   * Fails if a column would be text only for want of a style, since the table could not be mended
   * by giving one.
   */
  void requireSettled(Settings settings) {
    Set<String> hinted = settings.perColumn(FieldRules.TYPE_HINT).keySet();
    columns.forEach(
        (name, column) -> {
          if (allIsText
              && column.fitting.isEmpty()
              && hinted.stream().noneMatch(name::equalsIgnoreCase)) {
            for (String style : column.unsettled) {
              if (style.equals(Conversions.DATE_STYLE) || column.hasComma) {
                throw new FatalException(
                    "Column \"%s\" looks like numbers or dates that can be read in more than one way. Give the %s that fits, or --set column.%1$s.type=text."
                        .formatted(name, style));
              }
            }
          }
        });
  }

  private void observe(Row row) {
    for (int i = 0; i < row.shape().size(); i++) {
      Value value = row.value(i);
      if (row.shape().declaration(i) == null && value.kind() != ValueKind.ABSENT) {
        columns.computeIfAbsent(row.shape().names().get(i), Candidate::new).observe(value);
      }
    }
  }

  private final class Candidate {
    /** The types that have held every value so far, the narrowest first. */
    final Map<String, Conversion> fitting = new LinkedHashMap<>();

    final Conversion exact;

    /** The styles under which every value might be read. */
    final Set<String> unsettled = new HashSet<>(UNSETTLED.keySet());

    boolean hasComma;
    boolean hasValues;
    boolean isTyped;

    Candidate(String name) {
      TYPES.forEach(
          type ->
              fitting.put(
                  type, conversions.to(name, DataTypes.parse(type), new StoreTraits(true, false))));
      exact = Objects.requireNonNull(fitting.get("decimal"));
    }

    void observe(Value value) {
      if (value.kind() == ValueKind.TEXT || value.kind() == ValueKind.NUMBER) {
        hasValues = true;
        String text = fitting.isEmpty() && unsettled.isEmpty() ? "" : value.asString();
        hasComma |= text.contains(",");
        unsettled.removeIf(
            style -> !Objects.requireNonNull(UNSETTLED.get(style)).matcher(text).matches());
        fitting
            .entrySet()
            .removeIf(
                type -> !looksLike(type.getKey(), value, text) || !holds(type.getKey(), value));
      } else {
        isTyped |= !value.isMissing();
      }
    }

    private boolean looksLike(String type, Value value, String text) {
      if (value.kind() == ValueKind.NUMBER) {
        return NUMBERS.contains(type);
      }
      return switch (type) {
        case "boolean" -> allIsText && InferredColumns.keeps(TypeKind.BOOLEAN, value);
        case "date" -> !text.contains(":") && text.chars().anyMatch(Character::isDigit);
        case "timestamp" ->
            InferredColumns.keeps(TypeKind.TIMESTAMP, value)
                && text.chars().anyMatch(Character::isDigit);
        case "timestamptz" -> InferredColumns.keeps(TypeKind.INSTANT, value);
        case "uuid" -> text.length() == 36;
        default -> allIsText && InferredColumns.keeps(TypeKind.DECIMAL, value);
      };
    }

    private boolean holds(String type, Value value) {
      trial.copyFrom(value);
      try {
        if (!NUMBERS.contains(type)) {
          return !Objects.requireNonNull(fitting.get(type)).apply(trial);
        }
        exact.apply(trial);
      } catch (BadRowException e) {
        return false;
      }
      BigDecimal number = trial.asBigDecimal();
      return switch (type) {
        case "bigint" -> number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
        case "decimal" ->
            number.scale() <= WIDEST_EXACT_SCALE
                && number.precision() - number.scale() <= WIDEST_EXACT_WHOLE;
        default ->
            (number.scale() > 0 && number.precision() <= DOUBLE_DIGITS)
                || number.precision() < DOUBLE_DIGITS - 1;
      };
    }
  }
}
