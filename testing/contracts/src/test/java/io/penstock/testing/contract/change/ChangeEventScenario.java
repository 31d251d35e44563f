package io.penstock.testing.contract.change;

import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.fixture.Wire;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.junit.jupiter.api.AfterEach;

/**
 * Builds Debezium's events as its documentation describes them, in each way that they can travel.
 */
public abstract class ChangeEventScenario extends KeyedScenario {
  /** What {@code ExtractNewRecordState} makes of a delete. Its other modes look the same. */
  public enum Unwrapping {
    TOMBSTONE,
    REWRITE,
    REWRITE_WITH_TOMBSTONE
  }

  public static final String UNAVAILABLE = "__debezium_unavailable_value";

  private static final Headers HEADERS =
      new ConnectHeaders().addString("__debezium.context.connectorName", "postgresql");
  private static final Schema ROW_KEY =
      SchemaBuilder.struct().name("shop.Key").field("id", Schema.INT32_SCHEMA).build();
  private static final Schema SOURCE =
      SchemaBuilder.struct()
          .name("shop.Source")
          .field("db", Schema.STRING_SCHEMA)
          .field("table", Schema.STRING_SCHEMA)
          .field("lsn", Schema.INT64_SCHEMA)
          .build();

  final FakeSchemaRegistry registry = new FakeSchemaRegistry();
  Wire wire;
  public Schema image =
      image()
          .field("a", Schema.OPTIONAL_STRING_SCHEMA)
          .field("b", Schema.OPTIONAL_INT32_SCHEMA)
          .build();
  public long position;
  public TopicPartition topic = T0;

  /** Null for whole events. */
  public Unwrapping unwrapping;

  public boolean addsOperation;

  public ChangeEventScenario(StoreFixture store) {
    super(store);
    sink.unset("insert.mode").unset("delete.enabled").set("cdc.format", "debezium");
  }

  @AfterEach
  void closeRegistry() {
    registry.close();
  }

  public void use(Wire over) {
    wire = over;
    wire.configure(sink, registry);
  }

  public static SchemaBuilder image() {
    return SchemaBuilder.struct().name("shop.Value").optional().field("id", Schema.INT32_SCHEMA);
  }

  Struct imageOf(Object... values) {
    Struct struct = new Struct(image);
    IntStream.range(0, values.length).forEach(i -> struct.put(image.fields().get(i), values[i]));
    return struct;
  }

  public void write(String op, Object... values) {
    send((Integer) values[0], op, null, imageOf(values));
  }

  /** The event, and the tombstone that follows it. */
  public void delete(int id) {
    send(id, "d", imageOf(id), null);
    if (unwrapping == null || unwrapping == Unwrapping.REWRITE_WITH_TOMBSTONE) {
      append(id, null);
    }
  }

  void send(Integer id, String op, Struct before, Struct after) {
    if (unwrapping == Unwrapping.TOMBSTONE && after == null) {
      log.append(topic, keyOf(id), wire.carryNull(image), HEADERS);
      return;
    }
    if (unwrapping != null) {
      append(id, unwrapping == Unwrapping.TOMBSTONE ? after : rewritten(op, before, after));
      return;
    }
    Schema envelope =
        SchemaBuilder.struct()
            .name("shop.Envelope")
            .field("before", image)
            .field("after", image)
            .field("source", SOURCE)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    Struct source =
        new Struct(SOURCE).put("db", "shop").put("table", "orders").put("lsn", position++);
    Struct event =
        new Struct(envelope)
            .put("before", before)
            .put("after", after)
            .put("source", source)
            .put("op", op);
    append(id, event);
  }

  private Struct rewritten(String op, Struct before, Struct after) {
    SchemaBuilder schema = SchemaBuilder.struct().name(image.name());
    image.fields().forEach(field -> schema.field(field.name(), field.schema()));
    schema.field("__deleted", Schema.OPTIONAL_STRING_SCHEMA);
    if (addsOperation) {
      schema.field("__op", Schema.OPTIONAL_STRING_SCHEMA);
    }
    Struct row = new Struct(schema.build()).put("__deleted", String.valueOf(after == null));
    Struct kept = after == null ? before : after;
    image.fields().forEach(field -> row.put(field.name(), kept.getWithoutDefault(field.name())));
    return addsOperation ? row.put("__op", op) : row;
  }

  private void append(Integer id, Struct value) {
    log.append(topic, keyOf(id), wire.carry(value, registry), HEADERS);
  }

  private SchemaAndValue keyOf(Integer id) {
    return wire.carry(id == null ? null : new Struct(ROW_KEY).put("id", id), registry);
  }
}
