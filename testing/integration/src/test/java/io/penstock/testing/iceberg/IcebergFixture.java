package io.penstock.testing.iceberg;

import io.penstock.spi.config.Settings;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.iceberg.catalog.CatalogSettings;
import io.penstock.stores.iceberg.catalog.Warehouse;
import io.penstock.testing.fixture.Backup;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.Spelling;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.IcebergRestServer;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.PostgresDatabase;
import io.penstock.testing.servers.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.kafka.common.config.ConfigDef;

/** A new catalog and warehouse, whose tables are made and read by Iceberg's own library. */
public class IcebergFixture implements StoreFixture {
  public static final String STATE_TABLE = "penstock_offsets";

  private final Lake lake;
  private final Map<String, String> settings;
  private final Warehouse warehouse;

  /** With no settings for a catalog, a local lake gets the embedded one. */
  public IcebergFixture(Lake lake, Map<String, String> catalogSettings) {
    this.lake = lake;
    settings = new HashMap<>(lake.storageSettings());
    settings.put(StoreSettings.URL, CatalogSettings.URL_PREFIX + lake.url());
    settings.putAll(catalogSettings);
    ConfigDef definition = new ConfigDef();
    StoreSettings.defineConnection(definition);
    StoreSettings.defineDelivery(definition);
    CatalogSettings.define(definition);
    warehouse = Warehouse.open(new Settings(definition, settings));
  }

  public static IcebergFixture embedded() {
    return new IcebergFixture(Lake.Kind.LOCAL.newLake(), Map.of());
  }

  public static IcebergFixture rest(Lake.Kind kind) {
    Lake lake = kind.newLake();
    return new IcebergFixture(lake, IcebergRestServer.shared().newCatalog(lake));
  }

  /** A JDBC catalog in PostgreSQL. */
  public static IcebergFixture jdbc(Lake.Kind kind) {
    return jdbc(kind, PostgresServer.shared().newDatabase());
  }

  public static IcebergFixture jdbc(Lake.Kind kind, PostgresDatabase database) {
    return new IcebergFixture(
        kind.newLake(),
        Map.of(
            "iceberg.catalog.type", "jdbc",
            "iceberg.catalog.uri", database.url(),
            "iceberg.catalog.jdbc.user", database.user(),
            "iceberg.catalog.jdbc.password", database.password()));
  }

  public Lake lake() {
    return lake;
  }

  public Catalog catalog() {
    return warehouse.catalog();
  }

  /** The table as it is now. */
  public BaseTable table(String table) {
    return (BaseTable) catalog().loadTable(identifierOf(table));
  }

  @Override
  public boolean has(Capability capability) {
    return capability == Capability.NUL_IN_TEXT || capability == Capability.LONG_NAMES;
  }

  @Override
  public Set<Limit> limits() {
    return Set.of(
        Limit.NO_GENERATED_COLUMNS,
        Limit.NO_CHECKS,
        Limit.FEW_TYPES,
        Limit.FIXED_TYPES,
        Limit.UNHURRIED_COMMITS);
  }

  @Override
  public Map<String, String> settings() {
    return new HashMap<>(settings);
  }

  @Override
  public void createSchema(String schema) {
    ((SupportsNamespaces) catalog()).createNamespace(Namespace.of(schema));
  }

  /** The table has format version 3 if a column has a default, and otherwise 2. */
  @Override
  public void createTable(String table, ColumnSpec... columns) {
    AtomicInteger ids = new AtomicInteger();
    List<NestedField> fields = Stream.of(columns).map(column -> fieldOf(column, ids)).toList();
    Set<Integer> key =
        fields.stream()
            .filter(field -> columns[fields.indexOf(field)].rule() == ColumnSpec.Rule.KEY)
            .map(NestedField::fieldId)
            .collect(Collectors.toSet());
    Schema schema = new Schema(fields, key);
    boolean hasDefaults = fields.stream().anyMatch(field -> field.writeDefault() != null);
    createTable(
        table,
        PartitionSpec.builderFor(schema).build(),
        Map.of("format-version", hasDefaults ? "3" : "2"));
  }

  /** The spec holds the schema. */
  public BaseTable createTable(String table, PartitionSpec spec, Map<String, String> properties) {
    warehouse.create(TableName.parse(table), spec.schema(), spec, properties);
    return table(table);
  }

  @Override
  public void addColumn(String table, ColumnSpec column) {
    NestedField field = fieldOf(column, new AtomicInteger());
    table(table).updateSchema().addColumn(null, field.name(), field.type()).commit();
  }

  @Override
  public void emptyTable(String table) {
    table(table).newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
  }

  @Override
  public void dropTable(String table) {
    catalog().dropTable(identifierOf(table), false);
  }

  @Override
  public List<String> tables() {
    Namespace namespace = identifierOf("t").namespace();
    return ((SupportsNamespaces) catalog()).namespaceExists(namespace)
        ? catalog().listTables(namespace).stream().map(TableIdentifier::name).toList()
        : List.of();
  }

  @Override
  public List<String> columns(String table) {
    return table(table).schema().columns().stream().map(NestedField::name).toList();
  }

  @Override
  public List<List<String>> rows(String table, String... columns) {
    List<List<String>> rows = new ArrayList<>();
    scan(table, rows::add, columns);
    return rows;
  }

  @Override
  public void scan(String table, Consumer<List<String>> visitor, String... columns) {
    if (!catalog().tableExists(identifierOf(table))) {
      return;
    }
    BaseTable found = table(table);
    List<NestedField> fields =
        columns.length == 0
            ? found.schema().columns()
            : Stream.of(columns).map(found.schema().asStruct()::field).toList();
    forEach(
        IcebergGenerics.read(found).build(),
        row ->
            visitor.accept(
                fields.stream().map(field -> spell(row.getField(field.name()), field)).toList()));
  }

  /** The rows as the library has them, for types that have no common spelling. */
  public List<Record> records(String table) {
    List<Record> records = new ArrayList<>();
    forEach(IcebergGenerics.read(table(table)).build(), records::add);
    return records;
  }

  /** The data files of the current snapshot, with their metrics. */
  public List<DataFile> files(String table) {
    List<DataFile> files = new ArrayList<>();
    CloseableIterable<FileScanTask> tasks = table(table).newScan().includeColumnStats().planFiles();
    forEach(tasks, task -> files.add(task.file()));
    return files;
  }

  /** As a restore of the catalog would, it also takes back the tables' properties. */
  @Override
  public Backup backup() {
    TableMetadata rows = table("t").operations().current();
    Map<String, String> state =
        tables().contains(STATE_TABLE) ? table(STATE_TABLE).properties() : null;
    return () -> {
      if (state == null) {
        dropTable(STATE_TABLE);
      } else {
        restore(STATE_TABLE, state, earlier -> {});
      }
      restore(
          "t",
          rows.properties(),
          earlier -> {
            if (rows.currentSnapshot() == null) {
              earlier.removeRef(SnapshotRef.MAIN_BRANCH);
            } else {
              earlier.setBranchSnapshot(
                  rows.currentSnapshot().snapshotId(), SnapshotRef.MAIN_BRANCH);
            }
          });
    };
  }

  @Override
  public void close() {
    warehouse.close();
  }

  private void restore(
      String table, Map<String, String> properties, Consumer<TableMetadata.Builder> more) {
    BaseTable found = table(table);
    TableMetadata now = found.operations().current();
    TableMetadata.Builder earlier =
        TableMetadata.buildFrom(now)
            .removeProperties(
                now.properties().keySet().stream()
                    .filter(key -> !properties.containsKey(key))
                    .collect(Collectors.toSet()))
            .setProperties(properties);
    more.accept(earlier);
    found.operations().commit(now, earlier.build());
  }

  private TableIdentifier identifierOf(String table) {
    return warehouse.identifierOf(TableName.parse(table));
  }

  private static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Iceberg has no type for JSON, so a column's comment says that its text is JSON. */
  private static String spell(Object value, NestedField column) {
    if (value instanceof ByteBuffer bytes) {
      return Spelling.of(ByteBuffers.toByteArray(bytes));
    }
    if (value instanceof String json
        && "JSON".equals(column.doc())
        && json.matches("(?s)[\\[{].*[]}]")) {
      return Spelling.ofJson(json);
    }
    return Spelling.of(value instanceof OffsetDateTime time ? time.toInstant() : value);
  }

  private static NestedField fieldOf(ColumnSpec column, AtomicInteger ids) {
    Type type =
        switch (column.type()) {
          case BOOLEAN -> Types.BooleanType.get();
          case INT16, INT32 -> Types.IntegerType.get();
          case INT64 -> Types.LongType.get();
          case FLOAT32 -> Types.FloatType.get();
          case FLOAT64 -> Types.DoubleType.get();
          case DECIMAL_18_4 -> Types.DecimalType.of(18, 4);
          case DECIMAL_38_0 -> Types.DecimalType.of(38, 0);
          case TEXT, JSON, ENUM -> Types.StringType.get();
          case BYTES -> Types.BinaryType.get();
          case DATE -> Types.DateType.get();
          case TIME -> Types.TimeType.get();
          case TIMESTAMP -> Types.TimestampType.withoutZone();
          case INSTANT -> Types.TimestampType.withZone();
          case UUID -> Types.UUIDType.get();
          case TEXT_LIST ->
              Types.ListType.ofOptional(ids.incrementAndGet(), Types.StringType.get());
          case INT64_LIST -> Types.ListType.ofOptional(ids.incrementAndGet(), Types.LongType.get());
        };
    NestedField.Builder field =
        NestedField.builder()
            .withId(ids.incrementAndGet())
            .withName(column.name())
            .withDoc(column.type().name())
            .isOptional(
                column.rule() != ColumnSpec.Rule.NOT_NULL && column.rule() != ColumnSpec.Rule.KEY)
            .ofType(type);
    return (column.rule() == ColumnSpec.Rule.DEFAULT_5
            ? field.withWriteDefault(Literal.of(5))
            : field)
        .build();
  }
}
