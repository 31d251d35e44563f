package io.penstock.stores.iceberg.table;

import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** The changes that Iceberg allows a column: a wider number, or more fields in a struct. */
final class Promotions {
  private final Schema schema;
  private final int formatVersion;
  private final List<Consumer<UpdateSchema>> steps = new ArrayList<>();

  private Promotions(TableMetadata table) {
    this.schema = table.schema();
    this.formatVersion = table.formatVersion();
  }

  /** The steps that take a column as far towards a type as is allowed. */
  static List<Consumer<UpdateSchema>> towards(TableMetadata table, int fieldId, DataType wanted) {
    Promotions promotions = new Promotions(table);
    NestedField column = table.schema().findField(fieldId);
    if (column != null) {
      promotions.promote(column, wanted);
    }
    return promotions.steps;
  }

  private void promote(NestedField field, DataType wanted) {
    Type type = field.type();
    String path = schema.findColumnName(field.fieldId());
    if (type.isStructType()) {
      wanted.fields().forEach(part -> promoteOrAdd(type.asStructType(), path, part));
    } else if (type.isNestedType()) {
      // A map's keys cannot change, which leaves its values or a list's elements.
      int last = type.asNestedType().fields().size() - 1;
      promote(type.asNestedType().fields().get(last), wanted.fields().get(last).type());
    } else if (wanted.size() != DataType.UNBOUNDED || wanted.kind() == TypeKind.FLOAT64) {
      Type wider = newType(wanted);
      if (wider.isPrimitiveType()
          && !wider.equals(type)
          && TypeUtil.isPromotionAllowed(type, wider.asPrimitiveType())) {
        steps.add(update -> update.updateColumn(path, wider.asPrimitiveType()));
      }
    }
  }

  private void promoteOrAdd(Types.StructType struct, String path, Field part) {
    NestedField existing = struct.field(part.name());
    if (existing != null) {
      promote(existing, part.type());
    } else if (struct.fields().stream()
        .noneMatch(field -> field.name().equalsIgnoreCase(part.name()))) {
      steps.add(update -> update.addColumn(path, part.name(), newType(part.type())));
    }
  }

  /** The library gives the nested fields their real ids. */
  private Type newType(DataType type) {
    return IcebergTypes.forNewColumn(type, formatVersion, new AtomicInteger()::incrementAndGet);
  }
}
