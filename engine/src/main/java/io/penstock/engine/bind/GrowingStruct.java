package io.penstock.engine.bind;

import io.penstock.engine.convert.Conversion;
import io.penstock.engine.convert.Json;
import io.penstock.engine.convert.infer.TypeInference;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.row.Typing;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.store.TableTraits.Trait;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.NameMatcher;
import io.penstock.spi.type.TypeKind;
import io.penstock.spi.type.Widening;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has fields added to the structs in a column, when objects with no schema bring new ones. */
final class GrowingStruct implements Conversion, RowPlan.Remedy {
  private final Target target;
  private final int column;
  private final DataType type;
  private final Conversion plain;
  private final Json json = new Json();
  private final IdentityHashMap<DataType, Names> names = new IdentityHashMap<>();
  private @Nullable Widening widening;

  private record Names(List<String> exact, NameMatcher spellings) {}

  private GrowingStruct(Target target, int column, Conversion plain) {
    this.target = target;
    this.column = column;
    this.type = target.columns().get(column).type();
    this.plain = plain;
  }

  /** The plain conversion, behind a guard if the column has a struct that may grow. */
  static Conversion guard(Target target, int column, Typing typing, Conversion plain) {
    return typing == Typing.VALUES
            && target.rules().fields().addsColumns()
            && Objects.requireNonNull(target.table()).traits().has(Trait.WIDENS_ALL_KINDS)
            && hasStruct(target.columns().get(column).type())
        ? new GrowingStruct(target, column, plain)
        : plain;
  }

  @Override
  public boolean apply(Value value) {
    widening = null;
    DataType wider = grow(type, value);
    if (wider == null) {
      return !value.isMissing() && plain.apply(value);
    }
    int limit = target.rules().settings().getInt(FieldRules.MAX_COLUMNS);
    if (countFields(wider) > limit) {
      throw new BadRowException(
          Reason.plain(
              "its new fields would give the column more than %s; send fewer fields, or raise %s"
                  .formatted(limit, FieldRules.MAX_COLUMNS)));
    }
    if (Objects.requireNonNull(target.table()).mayWidenTo(column, wider)) {
      widening = new Widening(column, wider);
    }
    throw new BadRowException("the object has a field that cannot be added to the struct");
  }

  @Override
  public @Nullable Widening widening() {
    return widening;
  }

  /** The type with the value's new fields, or null if it has none. */
  private @Nullable DataType grow(DataType known, Value value) {
    if (!hasStruct(known)) {
      return null;
    }
    if (value.kind() == ValueKind.JSON) {
      json.expand(value);
    }
    if (value.kind() != (known.kind() == TypeKind.LIST ? ValueKind.LIST : ValueKind.MAP)) {
      return null;
    }
    return known.kind() == TypeKind.STRUCT ? growStruct(known, value) : growMembers(known, value);
  }

  /** A list's elements, or a map's values, which are every second child. */
  private @Nullable DataType growMembers(DataType known, Value value) {
    int last = known.fields().size() - 1;
    for (int i = last; i < value.size(); i += last + 1) {
      DataType wider = grow(known.fields().get(last).type(), value.child(i));
      if (wider != null) {
        return with(known, last, wider);
      }
    }
    return null;
  }

  private @Nullable DataType growStruct(DataType struct, Value object) {
    List<Field> added = new ArrayList<>(0);
    Set<String> addedNames = new HashSet<>();
    for (int i = 0; i < object.size(); i += 2) {
      Value member = object.child(i + 1);
      if (object.child(i).kind() != ValueKind.TEXT || member.isMissing()) {
        continue;
      }
      String name = object.child(i).asString();
      int index = indexOf(struct, name);
      if (index != NameMatcher.NONE) {
        DataType wider = grow(struct.fields().get(index).type(), member);
        if (wider != null) {
          return with(struct, index, wider);
        }
      } else if (!name.isEmpty() && addedNames.add(NameMatcher.loosen(name))) {
        added.add(
            new Field(target.rules().fields().newColumnName(name), typeOf(name, member), true));
      }
    }
    if (added.isEmpty()) {
      return null;
    }
    added.addAll(0, struct.fields());
    return DataType.struct(added);
  }

  private int indexOf(DataType struct, String name) {
    Names known =
        names.computeIfAbsent(
            struct,
            unused -> {
              List<String> exact = struct.fields().stream().map(Field::name).toList();
              return new Names(exact, new NameMatcher(exact));
            });
    int exact = known.exact().indexOf(name);
    return exact >= 0 ? exact : known.spellings().indexOf(name);
  }

  /** A struct's field is never widened for a later value, so it starts with a roomy type. */
  private DataType typeOf(String name, Value value) {
    TypeInference inference =
        new TypeInference(target.rules().inferredTypes(), name, Typing.VALUES);
    inference.observe(value);
    DataType inferred = Objects.requireNonNullElse(inference.type(), DataType.TEXT);
    return switch (inferred.kind()) {
      case INT, DECIMAL -> target.rules().inferredTypes().limits().decimal();
      case BOOLEAN, FLOAT64, BYTES -> inferred;
      default -> DataType.TEXT;
    };
  }

  private static DataType with(DataType nested, int index, DataType wider) {
    List<Field> fields = new ArrayList<>(nested.fields());
    fields.set(index, new Field(fields.get(index).name(), wider, fields.get(index).nullable()));
    return new DataType(
        nested.kind(), nested.size(), nested.scale(), List.copyOf(fields), nested.symbols());
  }

  private static boolean hasStruct(DataType type) {
    return type.kind() == TypeKind.STRUCT
        || (!type.fields().isEmpty()
            && hasStruct(type.fields().get(type.fields().size() - 1).type()));
  }

  private static int countFields(DataType type) {
    return type.fields().stream().mapToInt(field -> 1 + countFields(field.type())).sum();
  }
}
