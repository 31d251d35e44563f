package io.penstock.testing.memory;

import io.penstock.spi.row.Value;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.DataTypes;
import io.penstock.testing.fixture.Backup;
import io.penstock.testing.fixture.ColumnSpec;
import io.penstock.testing.fixture.ColumnType;
import io.penstock.testing.fixture.ExportFixture;
import io.penstock.testing.fixture.Spelling;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** A new in-memory database, which a connector in this JVM reaches by its {@link #settings}. */
public final class MemoryFixture implements ExportFixture {
  final Database database;

  public MemoryFixture(CommitProtocol protocol) {
    database = new Database(protocol);
  }

  @Override
  public boolean has(Capability capability) {
    return true;
  }

  @Override
  public boolean runsFullModels() {
    return true;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("connection.url", database.url);
  }

  /** A schema is only a part of a table's name here. */
  @Override
  public void createSchema(String schema) {}

  @Override
  public void createKeyedTable(String table, List<String> key, ColumnSpec... columns) {
    Definition definition = Definition.of(List.of(), List.of());
    for (ColumnSpec column : columns) {
      definition = add(column, definition);
    }
    Definition keyed = definition.withPrimaryKey(key);
    database.update(tables -> tables.create(TableName.parse(table), keyed));
  }

  @Override
  public void execute(String... statements) {
    for (String sql : statements) {
      CreateTable table = CreateTable.parse(sql);
      database.update(tables -> tables.create(table.name(), table.definition()));
    }
  }

  @Override
  public void addColumn(String table, ColumnSpec column) {
    database.update(tables -> tables.alter(TableName.parse(table), old -> add(column, old)));
  }

  @Override
  public void emptyTable(String table) {
    database.update(tables -> tables.truncate(TableName.parse(table)));
  }

  @Override
  public void dropTable(String table) {
    database.update(tables -> tables.drop(TableName.parse(table)));
  }

  @Override
  public List<String> tables() {
    return database.snapshot().names().stream()
        .filter(table -> table.schema() == null)
        .map(TableName::name)
        .toList();
  }

  @Override
  public List<String> columns(String table) {
    return database.snapshot().definition(TableName.parse(table)).names();
  }

  @Override
  public List<List<String>> rows(String table, String... columns) {
    Tables tables = database.snapshot();
    TableName name = TableName.parse(table);
    Definition definition = tables.definition(name);
    List<Integer> wanted =
        definition.indexes(columns.length == 0 ? definition.names() : List.of(columns));
    return tables.rows(name).stream()
        .map(
            row ->
                wanted.stream()
                    .map(row::get)
                    .map(cell -> cell == null ? null : Spelling.of(toJava(cell.value())))
                    .toList())
        .toList();
  }

  @Override
  public Backup backup() {
    return database.backup();
  }

  @Override
  public void close() {
    database.drop();
  }

  private static Definition add(ColumnSpec spec, Definition table) {
    int index = table.columns().size();
    Column.Fill fill =
        switch (spec.rule()) {
          case DEFAULT_5 -> Column.Fill.DEFAULT;
          case TWICE_ID -> Column.Fill.GENERATED;
          default -> Column.Fill.NONE;
        };
    boolean nullable =
        spec.rule() != ColumnSpec.Rule.NOT_NULL && spec.rule() != ColumnSpec.Rule.KEY;
    Definition wider =
        table.withColumn(index, new Column(spec.name(), typeOf(spec.type()), nullable, fill));
    return switch (spec.rule()) {
      case NONE, NOT_NULL, KEY -> wider;
      case UNIQUE -> wider.with(new Definition.UniqueKey(List.of(index), false));
      case IN_BOX -> wider.with(new Definition.ForeignKey(index, TableName.parse("box"), false));
      case NOT_NEGATIVE, DEFAULT_5, TWICE_ID -> wider.withRule(index, spec.rule());
    };
  }

  private static DataType typeOf(ColumnType type) {
    return switch (type) {
      case DECIMAL_18_4 -> DataType.decimal(18, 4);
      case DECIMAL_38_0 -> DataType.decimal(38, 0);
      case INSTANT -> DataType.instant(6);
      case ENUM -> DataType.enumOf(List.of("new", "done"));
      case TEXT_LIST -> DataType.list(DataType.TEXT, true);
      case INT64_LIST -> DataType.list(DataType.INT64, true);
      default -> DataTypes.parse(type.name());
    };
  }

  private static Object toJava(Value value) {
    return switch (value.kind()) {
      case ABSENT, NULL -> null;
      case BOOLEAN -> value.asBoolean();
      case LONG -> value.asLong();
      case FLOAT -> (float) value.asDouble();
      case DOUBLE -> value.asDouble();
      case DECIMAL, BIG_DECIMAL -> value.asBigDecimal();
      case NUMBER, TEXT -> value.asString();
      case BYTES ->
          Arrays.copyOfRange(value.bytes(), value.offset(), value.offset() + value.length());
      case JSON, MAP -> Spelling.ofJson(Cell.of(value).text());
      case DATE -> LocalDate.ofEpochDay(value.asLong());
      case TIME -> LocalTime.ofNanoOfDay(value.asLong());
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(value.asLong(), value.nanos(), ZoneOffset.UTC);
      case INSTANT -> Instant.ofEpochSecond(value.asLong(), value.nanos());
      case INTERVAL, UUID -> Cell.of(value).text();
      case LIST -> IntStream.range(0, value.size()).mapToObj(i -> toJava(value.child(i))).toList();
    };
  }
}
