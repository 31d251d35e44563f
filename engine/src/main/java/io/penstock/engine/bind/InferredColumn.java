package io.penstock.engine.bind;

import io.penstock.engine.convert.Conversion;
import io.penstock.engine.convert.infer.ExactFit;
import io.penstock.engine.convert.infer.InferredTypes;
import io.penstock.spi.config.Settings;
import io.penstock.spi.config.SharedSettings;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Typing;
import io.penstock.spi.row.Value;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.InferenceLimits;
import io.penstock.spi.store.Table;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.Widening;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Guards a column whose type was inferred. A value that the type would alter has the column widened
 * or, where that is not allowed, is rejected.
 */
final class InferredColumn implements Conversion, RowPlan.Remedy {
  /** Each of their values has one spelling, so as text they are still equal to the same keys. */
  private static final Set<TypeKind> SPELLED_ONE_WAY =
      Set.of(TypeKind.BOOLEAN, TypeKind.INT, TypeKind.DATE, TypeKind.UUID);

  private final Target target;
  private final int index;
  private final String name;
  private final Typing typing;
  private final ExactFit fit;
  private final Conversion plain;
  private @Nullable Widening widening;

  private InferredColumn(Target target, int index, DataType type, Typing typing, Conversion plain) {
    this.target = target;
    this.index = index;
    this.name = target.columns().get(index).name();
    this.typing = typing;
    this.fit = target.rules().inferredTypes().fit(name, type, typing);
    this.plain = plain;
  }

  /** The plain conversion, behind a guard if the column needs one. */
  static Conversion guard(Target target, int index, Typing typing, Conversion plain) {
    Column column = target.columns().get(index);
    DataType type =
        column.inferred() ? target.rules().inferredTypes().inferredAs(column.type()) : null;
    if (type == null) {
      return plain;
    }
    if (target.rules().fields().typeHint(column.name()) == null) {
      return new InferredColumn(target, index, type, typing, plain);
    }
    return type.kind() == TypeKind.DECIMAL ? neverRounding(column, plain) : plain;
  }

  /** The user has asked for a decimal, so it stays one, but its scale was not the user's choice. */
  private static Conversion neverRounding(Column column, Conversion plain) {
    return value -> {
      if (plain.apply(value)) {
        throw new BadRowException(
            column.name(),
            Reason.plain(
                "the number has more than the column's "
                    + column.type().scale()
                    + " fraction digits; create the table again with "
                    + Settings.columnKey(column.name(), FieldRules.TYPE_HINT)
                    + " set to double, text or decimal(p,s)"));
      }
      return false;
    };
  }

  @Override
  public boolean apply(Value value) {
    if (!fit.holds(value)) {
      throw misfit(value);
    }
    return !value.isMissing() && plain.apply(value);
  }

  /** The change to the column that would hold the value just refused, if one is allowed. */
  @Override
  public @Nullable Widening widening() {
    Widening taken = widening;
    widening = null;
    return taken;
  }

  private BadRowException misfit(Value value) {
    DataType wider = typeToHold(value);
    String byHand = "change the column to " + InferredTypes.nameOf(wider);
    String remedy;
    if (target.rules().inferredTypes().limits().has(InferenceLimits.Trait.FIXED_TYPES)) {
      remedy =
          "this store cannot widen it: replace it with a column of " + InferredTypes.nameOf(wider);
    } else if (!mayBecome(wider)) {
      remedy =
          "it cannot be widened safely, as a key, an index or a view may depend on it: " + byHand;
    } else if (Headroom.mayWiden(target.rules(), wider)) {
      widening = new Widening(index, wider);
      remedy = byHand;
    } else {
      remedy = "set " + SharedSettings.AUTO_EVOLVE + "=true to widen it, or " + byHand;
    }
    String hint =
        Settings.columnKey(name, FieldRules.TYPE_HINT) + "=" + InferredTypes.nameOf(wider);
    return fit.rejection(value, remedy + ", or create the table again with " + hint).inColumn(name);
  }

  private DataType typeToHold(Value value) {
    if (fit.type().kind() == TypeKind.LIST) {
      return DataType.JSON;
    }
    boolean needsDecimal =
        fit.type().kind() == TypeKind.INT
            && target.rules().inferredTypes().fit(name, DataType.ANY_DECIMAL, typing).holds(value);
    return needsDecimal ? DataType.ANY_DECIMAL : DataType.TEXT;
  }

  /** Versions would compare wrongly as text, and a key that is respelled would not be found. */
  private boolean mayBecome(DataType wider) {
    Table table = Objects.requireNonNull(target.table());
    WriteRules writes = target.rules().writes();
    boolean isKey =
        table.primaryKey().contains(index)
            || writes.keyFields().stream().anyMatch(name::equalsIgnoreCase);
    boolean comparesDifferently =
        name.equalsIgnoreCase(writes.versionColumn())
            || (isKey && !SPELLED_ONE_WAY.contains(fit.type().kind()));
    return table.mayWiden(index) && (wider.kind() == TypeKind.DECIMAL || !comparesDifferently);
  }
}
