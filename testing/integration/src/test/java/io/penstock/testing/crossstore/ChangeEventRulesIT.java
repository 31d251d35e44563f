package io.penstock.testing.crossstore;

import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.DATE;
import static io.penstock.testing.fixture.ColumnType.DECIMAL_18_4;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.change.ChangeEventScenario;
import io.penstock.testing.driver.Bean;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.Wire;
import io.penstock.testing.manual.Page;
import io.penstock.testing.manual.Shown;
import io.penstock.testing.postgres.PostgresFixture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The decisions about change events that are the same for every store, so one store shows them. */
class ChangeEventRulesIT extends ChangeEventScenario {
  private static final String ENCODED =
      "{'op':'c','source':{},'after':{'id':1,'price':'fQ==','born':-3642,'note':'a b'}}";

  ChangeEventRulesIT() {
    super(new PostgresFixture());
  }

  @Test
  void keepsAnUnchangedValueOfAnUpsertThatShowsNoOtherSignOfDebezium() {
    createKeyedTable();
    produce("{'id':1,'a':'long','b':1}", "{'id':1,'a':'" + UNAVAILABLE + "','b':2}");

    merelyUpsert().load();

    assertThat(store.rows("t")).containsExactly(row(1, "long", 2));
  }

  @Test
  void takesEverythingAsDataIfToldTo() {
    createKeyedTable();
    produce("{'id':1,'a':'" + UNAVAILABLE + "','b':2}");

    merelyUpsert().set("cdc.format", "none").load();

    assertThat(store.rows("t")).containsExactly(row(1, UNAVAILABLE, 2));
  }

  @ParameterizedTest
  @CsvSource({"auto.evolve,true", "unknown.fields,ignore", "fields.whitelist,a"})
  void stopsAtADeletedRowUntilTheUserChooses(String setting, String value) {
    unwrap(Unwrapping.REWRITE);
    write("c", 1, "x", 1);
    delete(1);
    merelyUpsert().set("auto.create", true).set(setting, value).tolerateErrors();

    assertThat(sink.loadUntilFailure()).contains("t-0@1", "__deleted", "delete.enabled=true");
    sink.set("delete.enabled", true).load();

    assertThat(store.rows("t")).isEmpty();
    assertThat(store.columns("t")).doesNotContain("__deleted");
  }

  @Test
  void storesTheDeletedFlagInAColumnThatTheUserMade() {
    unwrap(Unwrapping.REWRITE);
    store.createTable("t", INT32.named("id", KEY), TEXT.named("__deleted"));
    write("c", 1);
    write("c", 2);
    delete(1);

    merelyUpsert().load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "true"), row(2, "false"));
  }

  @ParameterizedTest
  @EnumSource
  void findsTheTableOfAnUnwrappedRowByItsTopic(Unwrapping mode) {
    unwrap(mode);
    topic = new TopicPartition("shop.public.orders", 0);
    write("c", 1, "x", 1);
    write("c", 2, "y", 2);
    delete(1);

    sink.set("table.name.format", "${source.table}").set("auto.create", true).load();

    assertThat(store.rows("orders")).containsExactly(row(2, "y", 2));
  }

  @Test
  void appliesAnUnwrappedTombstoneThoughRowsHaveVersions() {
    unwrap(Unwrapping.TOMBSTONE);
    createKeyedTable();
    write("c", 1, "x", 1);
    delete(1);

    sink.set("version.column", "b").load();

    assertThat(store.rows("t")).isEmpty();
  }

  @Test
  void loadsAnUnwrappedRowWhoseColumnsAreNamedLikeDebeziumsFields() {
    unwrap(Unwrapping.TOMBSTONE);
    image =
        image()
            .field("op", Schema.STRING_SCHEMA)
            .field("event_count", Schema.INT32_SCHEMA)
            .field("source", Schema.STRING_SCHEMA)
            .build();
    write("c", 1, "d", 5, "web");

    sink.set("auto.create", true).load();

    assertThat(store.rows("t")).containsExactly(row(1, "d", 5, "web"));
  }

  @Test
  void refusesATransformOfItsOwnThatDropsDeletes() {
    sink.set("transforms", "flat")
        .set("transforms.flat.type", "io.debezium.transforms.ExtractNewRecordState")
        .set("transforms.flat.delete.tombstone.handling.mode", "drop");

    assertThat(merelyUpsert().validate().get("delete.enabled")).contains("drops every delete");
    assertThat(sink.set("delete.enabled", false).validate()).isEmpty();
  }

  @Test
  void stopsAtADefaultThatItsOwnTransformMayHavePutForANull() {
    use(Wire.STRUCTS);
    unwrapping = Unwrapping.REWRITE;
    image =
        image().field("a", SchemaBuilder.string().optional().defaultValue("new").build()).build();
    write("c", 1, "new");
    sink.set("auto.create", true)
        .set("transforms", "flat")
        .set("transforms.flat.type", "io.debezium.transforms.ExtractNewRecordState")
        .set("transforms.flat.delete.tombstone.handling.mode", "rewrite");

    assertThat(sink.loadUntilFailure()).contains("transforms.flat.replace.null.with.default=false");
  }

  @Test
  void makesNoTableOfEncodedValuesUntilTheirTypesAreDeclared() {
    produceKeyed("{'id':1}", ENCODED);
    sink.set("auto.create", true).tolerateErrors();

    assertThat(sink.loadUntilFailure()).contains("[id, price, born]", "column.<name>.type");
    assertThat(store.tables()).doesNotContain("t");
    sink.set("column.id.type", "int")
        .set("column.price.type", "decimal(10,2)")
        .set("column.born.type", "date")
        .load();

    assertThat(store.rows("t")).containsExactly(row(1, "1.25", "1960-01-12", "a b"));
  }

  @Test
  void addsNoColumnOfEncodedValuesToAnUnwrappedStreamThatItRecognised() {
    createKeyedTable();
    unwrapping = Unwrapping.TOMBSTONE;
    use(Wire.PLAIN_JSON);
    image = image().field("born", SchemaBuilder.int32().name("io.debezium.time.Date")).build();
    write("c", 1, -3642);

    assertThat(merelyUpsert().set("auto.evolve", true).loadUntilFailure()).contains("[born]");
    assertThat(store.columns("t")).doesNotContain("born");
  }

  @Test
  void neverReadsBase64AsTheNumberThatItHappensToSpell() {
    store.createTable(
        "t",
        INT32.named("id", KEY),
        DECIMAL_18_4.named("price"),
        DATE.named("born"),
        TEXT.named("note"));
    produceKeyed("{'id':1}", ENCODED.replace("fQ==", "1234"));

    assertThat(sink.loadUntilFailure()).contains("column.price.decimal.scale");
    sink.set("column.price.decimal.scale", 2).load();

    assertThat(store.rows("t", "price", "born")).containsExactly(row("-26588.2400", "1960-01-12"));
  }

  @Test
  void refusesPostgresLogPositionAsTheVersionOfASnapshot() {
    produceKeyed(
        "{'id':1}", "{'op':'r','source':{'connector':'postgresql','lsn':9},'after':{'id':1}}");
    store.createTable("t", INT32.named("id", KEY), INT32.named("lsn"));
    sink.set("column.lsn.source", "envelope.source.lsn").set("version.column", "lsn");

    assertThat(sink.loadUntilFailure()).contains("snapshot", "Remove version.column");
  }

  @Test
  void appliesAVersionedDeleteOfWhichCompactionLeftOnlyTheTombstone() {
    use(Wire.AVRO);
    write("c", 1, "x", 1);
    sink.set("auto.create", true)
        .set("column.lsn.source", "envelope.source.lsn")
        .set("version.column", "lsn")
        .load();
    delete(1);
    log.compact(T0, 1);

    sink.load();

    assertThat(store.rows("t")).isEmpty();
  }

  @Test
  void rejectsALoneTombstoneWhoseTableIsUnknown() {
    use(Wire.AVRO);
    write("c", 1, "x", 1);
    write("c", 2, "y", 1);
    delete(1);
    delete(2);
    log.compact(T0, 4);

    sink.set("auto.create", true).set("table.name.format", "${source.db}_${source.table}");

    assertThat(sink.loadUntilFailure()).contains("t-0@5", "topic.table.map");
  }

  @Test
  void logsUnwrappedRowsAndLoneTombstones(@Shown("cdc.changelog=true") String settings) {
    unwrap(Unwrapping.REWRITE_WITH_TOMBSTONE);
    addsOperation = true;
    write("c", 1, "x", 1);
    delete(1);
    write("c", 2, "y", 2);
    delete(2);
    log.compact(T0, 4);

    sink.unset("cdc.format").set(Page.settings(settings)).set("auto.create", true).load();

    assertThat(store.rows("t", "__offset", "__op", "id"))
        .containsExactlyInAnyOrder(row(0, "c", 1), row(1, "d", 1), row(3, "c", 2), row(5, "d", 2));
  }

  @Test
  void refusesAChangeLogThatWouldLackOperationsOrChangeRows() {
    unwrap(Unwrapping.TOMBSTONE);
    write("c", 1, "x", 1);
    sink.set("cdc.changelog", true).set("auto.create", true);

    assertThat(sink.loadUntilFailure()).contains("add.fields=op");
    assertThat(sink.set("insert.mode", "upsert").validate().get("cdc.changelog"))
        .contains("only adds rows");
  }

  @ParameterizedTest
  @EnumSource
  void namesBothColumnsOfARename(Wire over) {
    use(over);
    writeAcrossARename();
    createKeyedTable();

    TaskDriver task =
        sink.set("auto.evolve", true)
            .set("cdc.schemaless.values", "plain")
            .set("name", "renamed")
            .start()
            .drain();

    Bean bean = Bean.of("sink-task", "renamed");
    assertThat(bean.get("renamed-columns")).isEqualTo("t: a -> label");
    assertThat(bean.count("renames-total")).isEqualTo(1);
    task.stop();
  }

  @ParameterizedTest
  @CsvSource({
    "AVRO, label, a",
    "PLAIN_JSON, label, a",
    "STRUCTS, a, label",
    "PLAIN_JSON, a, label"
  })
  void fillsOneColumnFromBothNamesOfAField(Wire over, String column, String otherName) {
    use(over);
    writeAcrossARename();
    store.createTable("t", INT32.named("id", KEY), TEXT.named(column), INT32.named("b"));

    sink.set("column." + column + ".source", "value." + otherName).set("auto.evolve", true).load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(1, "old", 1), row(2, "new", 2));
  }

  @Test
  void fillsOneColumnFromBothNamesInUnwrappedRowsWithNoSchema() {
    unwrapping = Unwrapping.TOMBSTONE;
    fillsOneColumnFromBothNamesOfAField(Wire.PLAIN_JSON, "label", "a");
  }

  @Test
  void logsADocumentThatCameAsAStringWithNoSchema() {
    produceVerbatim("{\"op\":\"c\",\"after\":{\"doc\":\"{\\\"k\\\":1}\"}}");

    sink.set("cdc.changelog", true).set("auto.create", true).set("column.doc.type", "json").load();

    assertThat(store.rows("t", "doc")).containsExactly(row("{\"k\":1}"));
  }

  @Test
  void warnsOfALoneTombstoneWhoseTopicNamesNoTable() {
    use(Wire.AVRO);
    topic = new TopicPartition("shop.public.rerouted", 0);
    write("c", 1, "x", 1);
    sink.set("auto.create", true).set("table.name.format", "${source.table}").load();
    delete(1);
    log.compact(topic, 1);

    assertThat(sink.set("errors.max.warnings", 0).loadUntilFailure()).contains("topic.table.map");
  }

  @Test
  void stopsAtADeletedRowThatHasNoKeySchemaOrHeader() {
    createKeyedTable();
    produce("{'id':1,'a':'x'}", "{'id':1,'__deleted':'true'}");

    assertThat(merelyUpsert().set("unknown.fields", "ignore").loadUntilFailure())
        .contains("t-0@1", "delete.enabled=true");
  }

  private void writeAcrossARename() {
    write("c", 1, "old", 1);
    image =
        image()
            .field("label", Schema.OPTIONAL_STRING_SCHEMA)
            .field("b", Schema.OPTIONAL_INT32_SCHEMA)
            .build();
    write("c", 2, "new", 2);
  }

  private void unwrap(Unwrapping mode) {
    use(Wire.JSON_WITH_SCHEMA);
    unwrapping = mode;
  }

  private DrivenSink merelyUpsert() {
    return sink.unset("cdc.format").set("insert.mode", "upsert");
  }
}
