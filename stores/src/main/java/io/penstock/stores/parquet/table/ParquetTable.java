package io.penstock.stores.parquet.table;

import io.penstock.spi.store.Column;
import io.penstock.spi.store.Layout;
import io.penstock.spi.store.Table;
import io.penstock.spi.store.TableName;
import io.penstock.spi.store.TableTraits;
import io.penstock.spi.store.TableTraits.Trait;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.TypeKind;
import io.penstock.storage.parquet.RowEncoder;
import io.penstock.storage.partition.PartitionLayout;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/** A table as one writer sees it. The zone is that in which instants fall into partitions. */
public record ParquetTable(TableName name, Definition definition, ZoneId zone) implements Table {
  /** Readers do not unite files that have one of these kinds with files that have text or JSON. */
  public static final Set<TypeKind> NEVER_WIDENED = Set.of(TypeKind.LIST, TypeKind.UUID);

  @Override
  public List<Column> columns() {
    return definition.fields().stream()
        .map(
            field ->
                new Column(
                    field.name(),
                    field.type(),
                    field.nullable(),
                    Column.Fill.NONE,
                    field.inferred()))
        .toList();
  }

  public List<Field> fileFields() {
    return definition.fileFields();
  }

  @Override
  public TableTraits traits() {
    return TableTraits.of(Trait.TEXT_HOLDS_NUL, Trait.WIDENS_ALL_KINDS);
  }

  /** No column has a default, so every row has them all. */
  @Override
  public Layout layout(List<Integer> columnIndexes) {
    List<Field> fields = fileFields();
    return new PartitionLayout<>(
        this,
        new PartitionPaths(definition.keys(), columns(), zone)::of,
        new RowEncoder(fields, fields.stream().mapToInt(definition.fields()::indexOf).toArray()));
  }

  /** A value of another type could give its partition a second name. */
  @Override
  public boolean mayWiden(int column) {
    Field field = definition.fields().get(column);
    if (field.inferred()) {
      return !NEVER_WIDENED.contains(field.type().kind())
          && definition.keys().stream()
              .noneMatch(
                  key ->
                      key.kind() != PartitionKey.Kind.CONSTANT
                          && key.argument().equalsIgnoreCase(field.name()));
    }
    return !definition.isPartitionColumn(field.name());
  }
}
