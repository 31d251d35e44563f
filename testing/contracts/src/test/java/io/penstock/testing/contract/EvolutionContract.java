package io.penstock.testing.contract;

import static io.penstock.testing.driver.DrivenSink.allAtOnce;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.StoreFixture;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;

/** Schemas that change under a running sink. */
public abstract class EvolutionContract extends SinkScenario<StoreFixture> {
  private static final Schema FIRST = struct("id", Schema.INT32_SCHEMA, "a", Schema.STRING_SCHEMA);

  protected EvolutionContract(StoreFixture store) {
    super(store);
    sink.takeConvertedValues().set("auto.create", true).set("auto.evolve", true);
  }

  @Test
  @Essential
  void followsAnAddedFieldADroppedOneAndAWiderType() {
    produce(FIRST, 1, "x");
    TaskDriver task = sink.start().drain();
    produce(struct("id", Schema.INT32_SCHEMA, "b", Schema.INT64_SCHEMA), 2, 7L);
    task.drain();
    produce(struct("id", Schema.INT64_SCHEMA, "b", Schema.INT64_SCHEMA), 5_000_000_000L, 8L);

    task.drain();

    assertThat(store.rows("t", "id", "a", "b"))
        .containsExactlyInAnyOrder(
            row(1, "x", null), row(2, null, 7), row(5_000_000_000L, null, 8));
  }

  @Test
  @Essential
  void widensADecimalInsteadOfRoundingIt() {
    produce(struct("id", Schema.INT32_SCHEMA, "p", decimal(5, 2)), 1, new BigDecimal("123.45"));
    TaskDriver task = sink.start().drain();
    produce(struct("id", Schema.INT32_SCHEMA, "p", decimal(5, 4)), 2, new BigDecimal("1.2345"));

    if (store.limits().contains(StoreFixture.Limit.FIXED_TYPES)) {
      assertThat(task.awaitFailure())
          .contains("column \"p\"", "whose scale this store cannot change");
      return;
    }
    task.drain();

    assertThat(store.rows("t", "p"))
        .extracting(row -> new BigDecimal(row.get(0)).setScale(4))
        .containsExactlyInAnyOrder(new BigDecimal("123.4500"), new BigDecimal("1.2345"));
  }

  @Test
  void neverRoundsStoredDecimalsToMakeRoom() {
    BigDecimal fine = new BigDecimal("0.123456789012345678901234");
    produce(struct("id", Schema.INT32_SCHEMA, "p", decimal(30, 24)), 1, fine);
    TaskDriver task = sink.tolerateErrors().start().drain();
    produce(
        struct("id", Schema.INT32_SCHEMA, "p", Decimal.schema(1)), 2, new BigDecimal("12345678.5"));

    task.drain();

    assertThat(store.rows("t")).contains(row(1, fine)).hasSize(2 - sink.deadLetters().all().size());
  }

  @Test
  void rejectsWhatNoSafeWideningCouldHold() {
    produce(FIRST, 1, "x");
    TaskDriver task = sink.tolerateErrors().start().drain();
    produce(struct("id", Schema.STRING_SCHEMA, "a", Schema.STRING_SCHEMA), "one", "y");

    task.drain();

    assertThat(store.rows("t")).containsExactly(row(1, "x"));
    assertThat(sink.deadLetters().offsets()).containsExactly(1L);
  }

  @Test
  void altersNothingUnlessAsked() {
    produce(FIRST, 1, "x");
    produce(struct("id", Schema.INT64_SCHEMA, "a", Schema.STRING_SCHEMA), 5_000_000_000L, "y");
    store.createTable("t", INT32.named("id"), TEXT.named("a"));

    assertThat(sink.set("auto.evolve", false).loadUntilFailure()).contains("t-0@1", "id");
    assertThat(store.rows("t")).containsExactly(row(1, "x"));
  }

  @Test
  void interleavedVersionsKeepEachKeysOrder() {
    Schema second = struct("id", Schema.INT32_SCHEMA, "n", Schema.INT32_SCHEMA);
    Schema third =
        SchemaBuilder.struct()
            .field("id", Schema.INT32_SCHEMA)
            .field("n", Schema.INT32_SCHEMA)
            .field("note", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    for (int n = 0; n < 10_000; n++) {
      produce(n % 2 == 0 ? second : third, n % 3, n);
    }

    sink.set("insert.mode", "upsert").set("pk.mode", "record_value").set("pk.fields", "id");
    if (refusesChanges()) {
      return;
    }
    sink.load();

    assertThat(store.rows("t", "id", "n"))
        .containsExactlyInAnyOrder(row(0, 9999), row(1, 9997), row(2, 9998));
  }

  @Test
  void letsTasksRaceToWidenAColumn() {
    produce(FIRST, 0, "x");
    sink.load();
    Schema wide = struct("id", Schema.INT64_SCHEMA, "a", Schema.STRING_SCHEMA);
    List<TaskDriver> tasks = new ArrayList<>();
    for (int partition = 1; partition <= 4; partition++) {
      TopicPartition own = new TopicPartition("t", partition);
      log.append(
          own, wide, new Struct(wide).put("id", 5_000_000_000L + partition).put("a", "y"), null);
      tasks.add(sink.startTask().assign(own));
    }

    allAtOnce(tasks, TaskDriver::drain);

    assertThat(store.rows("t")).hasSize(5).doesNotHaveDuplicates();
  }

  private void produce(Schema schema, Object first, Object second) {
    produce(
        new Struct(schema).put(schema.fields().get(0), first).put(schema.fields().get(1), second));
  }

  private static Schema struct(String first, Schema firstType, String second, Schema secondType) {
    return SchemaBuilder.struct().field(first, firstType).field(second, secondType).build();
  }

  private static Schema decimal(int precision, int scale) {
    return Decimal.builder(scale).parameter("connect.decimal.precision", "" + precision).build();
  }
}
