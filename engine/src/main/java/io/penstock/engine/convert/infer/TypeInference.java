package io.penstock.engine.convert.infer;

import io.penstock.spi.row.Typing;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a column type for the values of one field that has no schema: the first that holds them all
 * unaltered. Their order makes no difference.
 */
public final class TypeInference {
  private static final Set<ValueKind> DOCUMENTS =
      Set.of(ValueKind.LIST, ValueKind.MAP, ValueKind.JSON);
  private static final Set<ValueKind> FLOATS = Set.of(ValueKind.FLOAT, ValueKind.DOUBLE);

  private final InferenceLimits limits;

  /** The types that have held every value so far. */
  private final List<ExactFit> fitting = new ArrayList<>();

  private final Set<ValueKind> kinds = EnumSet.noneOf(ValueKind.class);
  private final Value trial = new Value();
  private boolean hasElements;
  private int mostFractionDigits;

  public TypeInference(InferredTypes types, String column, Typing typing) {
    this.limits = types.limits();

    types.candidatesFor(column).forEach(type -> fitting.add(types.fit(column, type, typing)));
  }

  public void observe(Value value) {
    if (value.isMissing() || value.isNullUnlessText()) {
      return;
    }
    kinds.add(value.kind());
    // A document that its reader left unparsed is too large to be worth a list type.
    fitting.removeIf(fit -> value.kind() == ValueKind.JSON || !holds(fit, value));
    if (value.kind() == ValueKind.LIST) {
      for (int i = 0; !hasElements && i < value.size(); i++) {
        hasElements = !value.child(i).isMissing();
      }
    }
  }

  /** The type, or null if only nulls were seen. */
  public @Nullable DataType type() {
    if (kinds.isEmpty()) {
      return null;
    }
    if (kinds.equals(Set.of(ValueKind.BYTES))) {
      return DataType.BYTES;
    }
    List<DataType> types = fitting.stream().map(ExactFit::type).toList();
    if (types.isEmpty() || (kinds.contains(ValueKind.LIST) && !hasElements)) {
      return kinds.stream().anyMatch(DOCUMENTS::contains) ? DataType.JSON : DataType.TEXT;
    }
    return types.contains(DataType.FLOAT64) && looksLikeFloats() ? DataType.FLOAT64 : types.get(0);
  }

  /** Computed values that fill half of a decimal's fraction will soon overflow all of it. */
  private boolean looksLikeFloats() {
    DataType decimal = limits.decimal();
    return FLOATS.containsAll(kinds)
        || (decimal.size() != DataType.UNBOUNDED && mostFractionDigits > decimal.scale() / 2);
  }

  private boolean holds(ExactFit fit, Value value) {
    trial.copyFrom(value);
    boolean holds = fit.holds(trial);
    if (holds && fit.type().kind() == TypeKind.DECIMAL) {
      mostFractionDigits = Math.max(mostFractionDigits, trial.asBigDecimal().scale());
    }
    return holds;
  }
}
