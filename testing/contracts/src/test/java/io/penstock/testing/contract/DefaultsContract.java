package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.JSON;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.fixture.ColumnSpec.Rule;
import io.penstock.testing.fixture.StoreFixture;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;

/** Nulls, absent fields, and columns that the store fills in. */
public abstract class DefaultsContract extends SinkScenario<StoreFixture> {
  public DefaultsContract(StoreFixture store) {
    super(store);
  }

  @Test
  @Essential
  void appliesDefaultsRowByRowAndOnlyToAbsentFields() {
    store.createTable("t", INT32.named("id"), INT32.named("q", Rule.DEFAULT_5), TEXT.named("s"));
    produce("{'id':1}", "{'id':2,'q':8,'s':'x'}", "{'id':3,'q':null}", "{'s':'y'}", "{}");

    sink.load();

    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(
            row(1, five(), null),
            row(2, 8, "x"),
            row(3, null, null),
            row(null, five(), "y"),
            row(null, five(), null));
  }

  @Test
  void loadsARecordThatLeavesEveryColumnToItsDefault() {
    store.createTable("t", INT32.named("q", Rule.DEFAULT_5));
    produce("{}", "{'q':1}", "{}");

    sink.load();

    assertThat(store.rows("t")).containsExactlyInAnyOrder(row(five()), row(1), row(five()));
  }

  @Test
  void leavesAGeneratedColumnToTheStore() {
    store.createTable("t", INT32.named("id"), INT32.named("twice", Rule.TWICE_ID), TEXT.named("s"));
    produce("{'id':1,'s':'a'}", "{'id':8,'twice':16,'s':'b'}");

    sink.load();

    boolean generates =
        hasDefaults() && !store.limits().contains(StoreFixture.Limit.NO_GENERATED_COLUMNS);
    assertThat(store.rows("t"))
        .containsExactlyInAnyOrder(row(1, generates ? 2 : null, "a"), row(8, 16, "b"));
  }

  @Test
  void keepsAnExplicitNullWhereTheSchemaHasADefault() {
    store.createTable("t", INT32.named("level", Rule.DEFAULT_5), JSON.named("nested"));
    Schema level = SchemaBuilder.int32().optional().defaultValue(3).build();
    Schema nested = SchemaBuilder.struct().field("level", level).build();
    produce(
        new Struct(SchemaBuilder.struct().field("level", level).field("nested", nested).build())
            .put("nested", new Struct(nested)));

    sink.takeConvertedValues().load();

    assertThat(store.rows("t")).containsExactly(row(null, "{\"level\":null}"));
  }

  @Test
  void rejectsARecordThatLacksARequiredColumn() {
    store.createTable("t", INT32.named("id", Rule.NOT_NULL), INT64.named("n"));
    produce("{'n':7}", "{'id':null,'n':7}", "{'id':1,'n':0}");

    sink.tolerateErrors().load();

    assertNumbers(0, 1);
    assertThat(sink.deadLetters().reasons())
        .hasSize(2)
        .allMatch(reason -> reason.contains("column \"id\""));
  }

  private Integer five() {
    return hasDefaults() ? 5 : null;
  }

  private boolean hasDefaults() {
    return !store.limits().contains(StoreFixture.Limit.NO_DEFAULTS);
  }
}
