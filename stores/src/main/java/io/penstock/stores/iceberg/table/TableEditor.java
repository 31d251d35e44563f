package io.penstock.stores.iceberg.table;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.InferredMark;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import io.penstock.spi.type.NameMatcher;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.stores.iceberg.commit.TableCommit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Creates and alters tables. */
public final class TableEditor {
  private final Warehouse warehouse;
  private final Function<BaseTable, TableCommit> commits;

  public TableEditor(Warehouse warehouse, Function<BaseTable, TableCommit> commits) {
    this.warehouse = warehouse;
    this.commits = commits;
  }

  /** The primary key becomes the identifier fields, if Iceberg allows their types as such. */
  public void create(
      TableName name, List<Field> fields, List<String> primaryKey, NewTableSettings settings) {
    Map<String, String> properties = settings.properties();
    int formatVersion =
        Integer.parseInt(properties.getOrDefault(TableProperties.FORMAT_VERSION, "2"));
    AtomicInteger ids = new AtomicInteger();
    List<NestedField> columns = new ArrayList<>();
    for (Field field : fields) {
      columns.add(
          NestedField.builder()
              .withId(ids.incrementAndGet())
              .withName(field.name())
              .isOptional(!primaryKey.contains(field.name()))
              .ofType(IcebergTypes.forNewColumn(field.type(), formatVersion, ids::incrementAndGet))
              .withDoc(docOf(field))
              .build());
    }
    List<NestedField> key = columns.stream().filter(NestedField::isRequired).toList();
    Set<Integer> identifiers =
        key.stream().allMatch(TableEditor::canIdentify)
            ? key.stream().map(NestedField::fieldId).collect(Collectors.toSet())
            : Set.of();
    Schema schema;
    try {
      schema = new Schema(columns, identifiers);
    } catch (ValidationException | IllegalArgumentException e) {
      throw refusedColumns(name, e);
    }
    warehouse.create(name, schema, specOf(name, schema, settings.partitionTerms()), properties);
  }

  public void addColumns(TableName name, List<Field> fields) {
    alter(
        name,
        table -> {
          Set<String> known =
              table.schema().columns().stream()
                  .map(column -> NameMatcher.foldCase(column.name()))
                  .collect(Collectors.toSet());
          List<Consumer<UpdateSchema>> steps = new ArrayList<>();
          for (Field field : fields) {
            if (!known.contains(NameMatcher.foldCase(field.name()))) {
              Type type =
                  IcebergTypes.forNewColumn(
                      field.type(), table.formatVersion(), new AtomicInteger()::incrementAndGet);
              steps.add(update -> update.addColumn(null, field.name(), type, docOf(field)));
            }
          }
          return steps;
        });
  }

  public void widen(TableName name, int fieldId, DataType type) {
    alter(name, table -> Promotions.towards(table, fieldId, type));
  }

  private void alter(TableName name, Function<TableMetadata, List<Consumer<UpdateSchema>>> plan) {
    commits
        .apply(warehouse.require(warehouse.identifierOf(name)))
        .run(
            draft -> {
              List<Consumer<UpdateSchema>> steps = plan.apply(draft.operations().current());
              if (steps.isEmpty()) {
                return;
              }
              try {
                UpdateSchema update = draft.updateSchema();
                steps.forEach(step -> step.accept(update));
                update.commit();
              } catch (ValidationException | IllegalArgumentException e) {
                throw refusedColumns(name, e);
              }
            });
  }

  private static PartitionSpec specOf(TableName name, Schema schema, List<PartitionTerm> terms) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema).caseSensitive(false);
    try {
      for (PartitionTerm term : terms) {
        switch (term.transform()) {
          case "year" -> spec.year(term.column());
          case "month" -> spec.month(term.column());
          case "day" -> spec.day(term.column());
          case "hour" -> spec.hour(term.column());
          case "bucket" -> spec.bucket(term.column(), term.width());
          case "truncate" -> spec.truncate(term.column(), term.width());
          default -> spec.identity(term.column());
        }
      }
      return spec.build();
    } catch (ValidationException | IllegalArgumentException e) {
      throw FatalException.ofSetting(
          NewTableSettings.PARTITION_BY,
          "Table %s cannot be partitioned this way: %s. Name a column that the first records have, and set column.<name>.type if it needs another type."
              .formatted(name, e.getMessage()));
    }
  }

  private static boolean canIdentify(NestedField column) {
    Type.TypeID type = column.type().typeId();
    return column.type().isPrimitiveType()
        && type != Type.TypeID.FLOAT
        && type != Type.TypeID.DOUBLE;
  }

  private static @Nullable String docOf(Field field) {
    return field.inferred() ? InferredMark.WORD : null;
  }

  private static FatalException refusedColumns(TableName name, RuntimeException cause) {
    return FatalException.ofColumns(
        Reason.plain(
            "Iceberg does not allow these columns in table " + name + ": " + cause.getMessage()),
        cause);
  }
}
