package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.TestStore;
import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.driver.MemoryLog;
import io.penstock.testing.driver.TaskDriver;
import io.penstock.testing.fixture.AvroBytes;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.StoreFixture;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Four tasks of four parsers each load messages that hold a list of 100,000 small objects. */
final class ManySmallObjects {
  private static final int TASKS = 4;
  private static final int MESSAGES_EACH = 4;
  private static final int OBJECTS = 100_000;
  private static final Schema ITEM =
      SchemaBuilder.struct().name("item").field("a", Schema.INT32_SCHEMA).build();
  private static final Schema RECORD =
      SchemaBuilder.struct().name("r").field("doc", SchemaBuilder.array(ITEM).build()).build();
  private static final Struct STRUCT =
      new Struct(RECORD).put("doc", Collections.nCopies(OBJECTS, new Struct(ITEM).put("a", 1)));
  private static final String LIST =
      "[" + String.join(",", Collections.nCopies(OBJECTS, "{\"a\":1}")) + "]";

  private ManySmallObjects() {}

  /**
   * Each argument is a format, a store and a column's type, such as {@code avro POSTGRES jsonb}.
   */
  public static void main(String[] arguments) {
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry()) {
      for (String argument : arguments) {
        String[] words = argument.split(" ", 3);
        try (StoreFixture store = TestStore.valueOf(words[1]).newFixture()) {
          System.out.println(argument);
          load(words[0], store, words[2], registry);
        }
      }
    }
    System.exit(0);
  }

  private static void load(
      String format, StoreFixture store, String column, FakeSchemaRegistry registry) {
    MemoryLog log = new MemoryLog();
    try (DrivenSink sink = new DrivenSink("sink", log, store.settings())) {
      sink.set("pipeline.parsers", 4).set("block.bytes", 1);
      if (column.equals("created")) {
        sink.set("auto.create", true);
      } else {
        ((SqlFixture) store).execute("CREATE TABLE t (doc " + column + ")");
      }
      Object message = message(format, sink, registry);
      List<TopicPartition> partitions =
          IntStream.range(0, TASKS).mapToObj(n -> new TopicPartition("t", n)).toList();
      for (int n = 0; n < TASKS * MESSAGES_EACH; n++) {
        log.append(
            partitions.get(n % TASKS),
            message instanceof Struct ? RECORD : Schema.BYTES_SCHEMA,
            message,
            null);
      }

      DrivenSink.allAtOnce(
          partitions.stream().map(partition -> sink.startTask().assign(partition)).toList(),
          TaskDriver::drain);
    }
    List<Long> objects = new ArrayList<>();
    store.scan("t", row -> objects.add(row.get(0).chars().filter(c -> c == '1').count()), "doc");
    assertThat(objects).hasSize(TASKS * MESSAGES_EACH).containsOnly((long) OBJECTS);
  }

  private static Object message(String format, DrivenSink sink, FakeSchemaRegistry registry) {
    return switch (format) {
      case "json" -> ("{\"doc\":" + LIST + "}").getBytes(UTF_8);
      case "csv" -> {
        sink.set("value.format", "csv");
        yield ('"' + LIST.replace("\"", "\"\"") + '"').getBytes(UTF_8);
      }
      case "avro" -> {
        sink.set("value.format", "avro").set("schema.registry.url", registry.url());
        yield AvroBytes.framed(
            registry,
            "{'type':'record','name':'r','fields':[{'name':'doc','type':{'type':'array','items':{'type':'record','name':'item','fields':[{'name':'a','type':'int'}]}}}]}",
            "{'doc':" + LIST + "}");
      }
      case "struct" -> {
        sink.takeConvertedValues();
        yield STRUCT;
      }
      default -> throw new IllegalArgumentException(format);
    };
  }
}
