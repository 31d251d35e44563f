package io.penstock.testing.iceberg;

import static io.penstock.testing.fixture.Spelling.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.apache.kafka.connect.data.Schema.INT32_SCHEMA;
import static org.apache.kafka.connect.data.Schema.INT64_SCHEMA;
import static org.apache.kafka.connect.data.Schema.STRING_SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.manual.Page;
import io.penstock.testing.manual.Shown;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partition specs, metrics, defaults and evolution, judged by Iceberg's own library. */
class IcebergTablesIT extends SinkScenario<IcebergFixture> {
  IcebergTablesIT() {
    super(IcebergFixture.embedded());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int | identity bucket[7] truncate[10] | 0; -1; 34; 2147483647; -2147483640
          long | identity bucket[7] truncate[10] | 0; -11; 9007199254740993
          decimal(9,2) | identity bucket[7] truncate[50] | 0; -0.01; 14.20; 1.28; -1.28
          decimal(38,2) | identity bucket[7] truncate[50] | -123456789012345678901234567890.01; 10.65
          string | identity bucket[7] truncate[2] | ''; 'é😀x'; '../a/b'; 'null'
          binary | bucket[7] truncate[2] | ''; 'AAECAw=='
          uuid | identity bucket[7] | 'f79c3e09-677c-4bbd-a479-3f349cb785e7'
          boolean | identity | true; false
          double | identity | 1.5; -0.0; 0.0
          date | identity bucket[7] year month day | '1969-12-31'; '1970-01-01'; '2024-02-29'
          time | identity bucket[7] | '22:31:08.000001'
          timestamp | identity bucket[7] year month day hour | '1969-12-31T23:59:59.999999'; '2024-03-01T00:00:00'
          timestamptz | identity bucket[7] year month day hour | '1970-01-01T00:30:00+01:00'; '2024-03-01T00:00:00Z'
          timestamptz_ns | bucket[7] year month day hour | '1969-12-31T23:59:59.999999999Z'; '2024-03-01T00:00:00.000000001Z'
          """)
  void putsEachRowInThePartitionThatTheLibraryWould(String type, String transforms, String values)
      throws IOException {
    List<String> names = List.of(transforms.split(" "));
    List<NestedField> columns =
        IntStream.range(0, names.size())
            .mapToObj(i -> optional(i + 1, "c" + i, Types.fromPrimitiveString(type)))
            .toList();
    String fields =
        columns.stream()
            .map(
                column ->
                    "{'name':'p%1$s','source-id':%1$s,'transform':'%2$s'}"
                        .formatted(column.fieldId(), names.get(column.fieldId() - 1)))
            .collect(Collectors.joining(",", "{'spec-id':0,'fields':[", "]}"));
    BaseTable table =
        store.createTable(
            "t",
            PartitionSpecParser.fromJson(new Schema(columns), fields.replace('\'', '"')),
            Map.of("format-version", "3"));
    String[] all = (values + "; null").split("; ", -1);
    for (String value : all) {
      produce(
          columns.stream()
              .map(column -> "'" + column.name() + "':" + value)
              .collect(Collectors.joining(",", "{", "}")));
    }

    sink.load();

    PartitionKey expected = new PartitionKey(table.spec(), table.schema());
    Comparator<StructLike> partitions = Comparators.forType(table.spec().partitionType());
    int rows = 0;
    for (DataFile file : store.files("t")) {
      for (Record row : rowsOf(table, file)) {
        expected.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
        assertThat(file.partition()).usingComparator(partitions).isEqualTo(expected);
        rows++;
      }
    }
    assertThat(rows).isEqualTo(all.length);
  }

  @Test
  void recordsMetricsForEveryColumnByItsId() {
    BaseTable table =
        create(
            required(1, "n", Types.LongType.get()),
            optional(2, "x", Types.DoubleType.get()),
            optional(3, "s", Types.StructType.of(optional(4, "text", Types.StringType.get()))));
    table.updateSchema().renameColumn("n", "renamed").moveFirst("s").commit();
    produce(
        "{'renamed':-3,'x':'NaN','s':{'text':'b'}}",
        "{'renamed':9,'x':1.5,'s':{'text':'é'}}",
        "{'renamed':0}");

    sink.set("commit.rows", 3).set("commit.interval.ms", NEVER).load();

    DataFile file = store.files("t").get(0);
    assertThat(file.valueCounts()).isEqualTo(Map.of(1, 3L, 2, 3L, 4, 3L));
    assertThat(file.nullValueCounts()).isEqualTo(Map.of(1, 0L, 2, 1L, 4, 1L));
    assertThat(file.nanValueCounts()).isEqualTo(Map.of(2, 1L));
    assertThat(file.columnSizes()).containsOnlyKeys(1, 2, 4);
    assertThat(boundsOf(table, file.lowerBounds())).containsExactly("-3", "1.5", "b");
    assertThat(boundsOf(table, file.upperBounds())).containsExactly("9", "1.5", "é");
  }

  @Test
  void fillsInDefaultsAndRejectsOnlyTheRecordThatLacksARequiredValue() {
    create(
        required(1, "n", Types.IntegerType.get()),
        NestedField.required("day")
            .withId(2)
            .ofType(Types.DateType.get())
            .withWriteDefault(Literal.of(1))
            .build(),
        NestedField.optional("note")
            .withId(3)
            .ofType(Types.StringType.get())
            .withWriteDefault(Literal.of("none"))
            .build(),
        optional(4, "unknown", Types.VariantType.get()));
    produce("{'n':1}", "{'note':'x'}", "{'n':3,'day':'2024-01-01','note':null}");

    sink.tolerateErrors().load();

    assertThat(store.rows("t", "n", "day", "note"))
        .containsExactlyInAnyOrder(row(1, "1970-01-02", "none"), row(3, "2024-01-01", null));
    assertOneDeadLetter("t-0@1", "\"n\"");
  }

  @Test
  void fillsInTheDefaultsOfAStructsFields() {
    Types.StructType struct =
        Types.StructType.of(
            NestedField.required("day")
                .withId(3)
                .ofType(Types.DateType.get())
                .withWriteDefault(Literal.of(1))
                .build(),
            NestedField.optional("note")
                .withId(4)
                .ofType(Types.StringType.get())
                .withWriteDefault(Literal.of("none"))
                .build());
    create(optional(1, "l", Types.ListType.ofOptional(2, struct)));
    produce("{'l':[{},{'note':null},null,{'note':'x','day':'2024-01-01'},{}]}");

    sink.load();

    assertThat(store.records("t"))
        .singleElement()
        .hasToString(
            "Record([Record(1970-01-02, none), Record(1970-01-02, null), null, Record(2024-01-01, x), Record(1970-01-02, none)])");
  }

  @Test
  void rejectsAloneANumberThatTruncatesToMoreDigitsThanItsColumnHas() {
    Schema schema = new Schema(optional(1, "n", Types.DecimalType.of(3, 2)));
    store.createTable("t", PartitionSpec.builderFor(schema).truncate("n", 50).build(), Map.of());
    produce("{'n':-9.99}", "{'n':-9.5}");

    sink.tolerateErrors().load();

    assertThat(store.records("t")).singleElement().hasToString("Record(-9.50)");
    assertOneDeadLetter("t-0@0", "partition");
  }

  @Test
  void givesIdsAndCountsALongAndLeavesOtherNumbersRoomForFractions() {
    produce("{'id':1,'userId':2,'ITEM_COUNT':3,'tag_ids':[4],'paid':5,'discount':6}");
    sink.set("auto.create", true).load();
    produce("{'paid':5.5,'discount':0.25}");

    sink.load();

    assertThat(store.table("t").schema().columns())
        .map(column -> column.type().toString())
        .containsExactly(
            "long", "long", "long", "list<long>", "decimal(38, 18)", "decimal(38, 18)");
    assertThat(store.records("t")).hasSize(2);
  }

  @Test
  void createsATableAsTheManualSays(
      @Shown("iceberg.partition.by=day(created_at), bucket(16, id)") String settings)
      throws IOException {
    produce("{'id':1,'created_at':'2024-02-29T10:00:00Z'}");

    sink.set(Page.settings(settings)).load();

    BaseTable table = store.table("t");
    assertThat(table.spec().fields())
        .map(field -> field.transform().toString())
        .containsExactly("day", "bucket[16]");
    assertThat(TableUtil.formatVersion(table)).isEqualTo(3);
    assertThat(store.rows("t", "id")).containsExactly(row(1));
  }

  @Test
  void addsTheNestedFieldsOfObjectsWithNoSchema() {
    create(
        optional(1, "s", Types.StructType.of(optional(3, "a", Types.IntegerType.get()))),
        optional(
            2,
            "l",
            Types.ListType.ofOptional(
                4, Types.StructType.of(optional(5, "a", Types.IntegerType.get())))));
    produce(
        "{'s':{'a':1,'never':null}}",
        "{'s':{'A':2,'b':'x','o':{'k':1}},'l':[{'a':1},{'c':true},{'d':2}]}");

    sink.set("auto.evolve", true).load();

    assertThat(store.records("t"))
        .map(Record::toString)
        .containsExactlyInAnyOrder(
            "Record(Record(1, null, null), null)",
            "Record(Record(2, x, {\"k\":1}), [Record(1, null, null), Record(null, true, null), Record(null, null, 2.000000000000000000)])");
  }

  @Test
  void rejectsAloneAnObjectWhoseFieldsCannotBeAdded() {
    create(
        optional(1, "s", Types.StructType.of(optional(3, "a", Types.IntegerType.get()))),
        optional(2, "s.b", Types.IntegerType.get()));
    produce("{'s':{'w':1,'x':1,'y':1,'z':1}}", "{'s':{'':1}}", "{'s':{'b':1}}", "{'s':{'a':1}}");

    sink.set("auto.evolve", true).set("auto.max.columns", 4).tolerateErrors().load();

    assertThat(store.records("t")).singleElement().hasToString("Record(Record(1), null)");
    assertThat(sink.deadLetters().offsets()).containsExactly(0L, 1L, 2L);
  }

  @Test
  void promotesAndAddsTheNestedFieldsOfASchema() {
    sink.takeConvertedValues().set("auto.create", true).set("auto.evolve", true);
    produceInMap(new Struct(SchemaBuilder.struct().field("a", INT32_SCHEMA).build()).put("a", 1));
    sink.load();
    produceInMap(
        new Struct(
                SchemaBuilder.struct().field("a", INT64_SCHEMA).field("b", STRING_SCHEMA).build())
            .put("a", 5_000_000_000L)
            .put("b", "x"));

    sink.load();

    assertThat(store.records("t"))
        .map(Record::toString)
        .containsExactlyInAnyOrder(
            "Record({k=Record(1, null)})", "Record({k=Record(5000000000, x)})");
  }

  @Test
  void saysHowToUpgradeATableOfVersion1() {
    store.createTable(
        "t",
        PartitionSpec.builderFor(new Schema(optional(1, "n", Types.LongType.get()))).build(),
        Map.of("format-version", "1"));
    produceNumbers(T0, 0, 1);

    assertThat(sink.loadUntilFailure()).contains("format version 1", "format-version to 2");
  }

  private void produceInMap(Struct inner) {
    produce(
        new Struct(
                SchemaBuilder.struct()
                    .field("m", SchemaBuilder.map(STRING_SCHEMA, inner.schema()))
                    .build())
            .put("m", Map.of("k", inner)));
  }

  private BaseTable create(NestedField... columns) {
    return store.createTable(
        "t", PartitionSpec.builderFor(new Schema(columns)).build(), Map.of("format-version", "3"));
  }

  private static List<String> boundsOf(BaseTable table, Map<Integer, ByteBuffer> bounds) {
    return new TreeMap<>(bounds)
        .entrySet().stream()
            .map(
                bound ->
                    Conversions.<Object>fromByteBuffer(
                            table.schema().findType(bound.getKey()), bound.getValue())
                        .toString())
            .toList();
  }

  /** A scan would take the values of identity partitions from the manifest. */
  private static List<Record> rowsOf(BaseTable table, DataFile file) throws IOException {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records =
        FormatModelRegistry.<Record, Object>readBuilder(
                file.format(), Record.class, table.io().newInputFile(file))
            .project(table.schema())
            .build()) {
      records.forEach(rows::add);
    }
    return rows;
  }
}
