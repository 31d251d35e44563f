package io.penstock.testing.contract;

import static io.penstock.testing.fixture.ColumnSpec.Rule.KEY;
import static io.penstock.testing.fixture.ColumnType.DATE;
import static io.penstock.testing.fixture.ColumnType.DECIMAL_18_4;
import static io.penstock.testing.fixture.ColumnType.DECIMAL_38_0;
import static io.penstock.testing.fixture.ColumnType.ENUM;
import static io.penstock.testing.fixture.ColumnType.INSTANT;
import static io.penstock.testing.fixture.ColumnType.INT32;
import static io.penstock.testing.fixture.ColumnType.INT64;
import static io.penstock.testing.fixture.ColumnType.JSON;
import static io.penstock.testing.fixture.ColumnType.TEXT;
import static io.penstock.testing.fixture.ColumnType.TIME;
import static io.penstock.testing.fixture.ColumnType.TIMESTAMP;
import static io.penstock.testing.fixture.ColumnType.UUID;
import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.change.ChangeEventScenario;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.Wire;
import java.math.BigDecimal;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The types in which Debezium sends the values of its source databases. */
public abstract class SourceTypesContract extends ChangeEventScenario {
  public SourceTypesContract(StoreFixture store) {
    super(store);
  }

  @ParameterizedTest
  @EnumSource(names = {"STRUCTS", "JSON_WITH_SCHEMA", "AVRO"})
  void readsTheTypesOfAPostgresSource(Wire over) {
    use(over);
    Schema anyDecimal =
        SchemaBuilder.struct()
            .name("io.debezium.data.VariableScaleDecimal")
            .field("scale", Schema.INT32_SCHEMA)
            .field("value", Schema.BYTES_SCHEMA)
            .build();
    image =
        image()
            .field("d", SchemaBuilder.int32().name("io.debezium.time.Date"))
            .field("tm", SchemaBuilder.int64().name("io.debezium.time.MicroTime"))
            .field("ts", SchemaBuilder.int64().name("io.debezium.time.MicroTimestamp"))
            .field("tz", SchemaBuilder.string().name("io.debezium.time.ZonedTimestamp"))
            .field("fixed", Decimal.schema(2))
            .field("loose", anyDecimal)
            .field("u", SchemaBuilder.string().name("io.debezium.data.Uuid"))
            .field("j", SchemaBuilder.string().name("io.debezium.data.Json"))
            .build();
    store.createTable(
        "t",
        INT32.named("id", KEY),
        DATE.named("d"),
        TIME.named("tm"),
        TIMESTAMP.named("ts"),
        INSTANT.named("tz"),
        DECIMAL_18_4.named("fixed"),
        DECIMAL_18_4.named("loose"),
        UUID.named("u"),
        JSON.named("j"));
    String uuid = "00000000-0000-4000-8000-00000000000a";
    write(
        "c",
        1,
        19783,
        42L,
        1709251200000042L,
        "2024-03-01T05:30:00.000042+05:30",
        new BigDecimal("-19.99"),
        new Struct(anyDecimal).put("scale", 3).put("value", new byte[] {1, 0}),
        uuid,
        "{\"k\": 1}");

    sink.load();

    assertThat(store.rows("t"))
        .containsExactly(
            row(
                1,
                "2024-03-01",
                "00:00:00.000042",
                "2024-03-01T00:00:00.000042",
                "2024-03-01T00:00:00.000042Z",
                "-19.9900",
                "0.2560",
                uuid,
                "{\"k\":1}"));
  }

  @ParameterizedTest
  @EnumSource(names = {"STRUCTS", "JSON_WITH_SCHEMA", "AVRO"})
  void readsTheTypesOfAMysqlSource(Wire over) {
    use(over);
    image =
        image()
            .field(
                "big",
                SchemaBuilder.int64().parameter("__debezium.source.column.type", "BIGINT UNSIGNED"))
            .field(
                "bits",
                SchemaBuilder.bytes().name("io.debezium.data.Bits").parameter("length", "10"))
            .field(
                "flags",
                SchemaBuilder.bytes().name("io.debezium.data.Bits").parameter("length", "10"))
            .field(
                "size",
                SchemaBuilder.string()
                    .name("io.debezium.data.Enum")
                    .parameter("allowed", "new,done"))
            .field(
                "days",
                SchemaBuilder.string()
                    .name("io.debezium.data.EnumSet")
                    .parameter("allowed", "a,b,c"))
            .field("y", SchemaBuilder.int32().name("io.debezium.time.Year"))
            .field(
                "zero",
                SchemaBuilder.int64()
                    .name("io.debezium.time.Timestamp")
                    .optional()
                    .defaultValue(0L))
            .field("epoch", SchemaBuilder.int32().name("io.debezium.time.Date"))
            .build();
    store.createTable(
        "t",
        INT32.named("id", KEY),
        DECIMAL_38_0.named("big"),
        TEXT.named("bits"),
        INT64.named("flags"),
        ENUM.named("size"),
        TEXT.named("days"),
        INT32.named("y"),
        TIMESTAMP.named("zero"),
        DATE.named("epoch"));
    // A zero date comes as null where the column allows that, and else as the epoch.
    write("c", 1, -6L, new byte[] {3, 1}, new byte[] {3, 1}, "done", "a,c", 2024, null, 0);

    sink.load();

    assertThat(store.rows("t"))
        .containsExactly(
            row(
                1,
                "18446744073709551610",
                "0100000011",
                259,
                "done",
                "a,c",
                2024,
                null,
                "1970-01-01"));
  }
}
