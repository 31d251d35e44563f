package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.row.Value;
import io.penstock.spi.row.ValueKind;
import io.penstock.spi.type.DataType;
import io.penstock.testing.servers.FakeSchemaRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.io.BinaryData;

/**
 * Inputs that pass a stated limit, or would grow past one. Each must be refused, by name and soon.
 */
final class Bombs {
  private static final Duration MOST_CPU = Duration.ofSeconds(10);
  private static final int MANY = 8_000_000;
  private static final String NESTED = "1048576";
  private static final String IMPLIED = "names, defaults and padding";

  private Bombs() {}

  public static void main(String[] arguments) {
    json();
    nestedJson();
    envelopes();
    texts();
    try (FakeSchemaRegistry registry = new FakeSchemaRegistry()) {
      avro(registry);
    }
    Consumer<byte[]> csv = Parsers.reader("csv", Map.of("csv.header", "true"), value -> {});
    refuses(csv, joined(5000, i -> "f" + i), "4096 fields");
    refuses(csv, "a,b\n" + ",".repeat(MANY), "expected 2 fields");
    System.exit(0);
  }

  private static void nestedJson() {
    Consumer<byte[]> json =
        Parsers.reader(
            "json",
            Map.of("value.root", "r", "value.flatten", "true", "value.flatten.depth", "99"),
            Parsers.column(DataType.JSON));
    refuses(json, "{'r':" + "[".repeat(MANY), "100 levels");
    refuses(json, "{'r':" + "{'a':".repeat(MANY / 5), "100 levels");
    refuses(json, "{'r':" + ("{'" + "a".repeat(1000) + "':").repeat(99), "1024 bytes");
    refuses(json, "{'r':{" + joined(200_000, i -> "'f" + i + "':{}") + "}}", "4096 fields");
    refuses(json, "{'r':{" + joined(3000, i -> "'f" + i + "':{'a':0,'b':0}") + "}}", "4096 fields");
  }

  private static void json() {
    Consumer<byte[]> json = Parsers.reader("json", Map.of(), Parsers.column(DataType.JSON));
    refuses(json, "{'a':" + "[".repeat(MANY), "100 levels");
    refuses(json, "{'a':[" + "0,".repeat(MANY), NESTED);
    refuses(json, "{" + joined(5000, i -> "'f" + i + "':0") + "}", "4096 fields");
    refuses(json, "{'" + "a".repeat(MANY) + "':0}", "1024 bytes");
  }

  private static void envelopes() {
    Consumer<byte[]> reader =
        Parsers.reader(
            "json", Map.of("json.schemas.enable", "true"), Parsers.column(DataType.JSON));
    String list =
        "{'schema':{'type':'struct','fields':[{'field':'a','type':'array','items':%s}]},'payload':{'a':[%s]}}";
    String struct = "{'type':'struct','fields':[{'field':'%s','type':'string',%s}]}";
    String empties = joined(200_000, i -> "{}");
    refuses(
        reader,
        list.formatted(struct.formatted("b", "'default':'" + "x".repeat(200_000) + "'"), empties),
        IMPLIED);
    refuses(
        reader,
        list.formatted(struct.formatted("b".repeat(1000), "'optional':true"), empties),
        IMPLIED);
    refuses(
        reader,
        list.formatted(
            "{'type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'65536'}}",
            joined(200_000, i -> "''")),
        IMPLIED);
    refuses(reader, "{'schema':{'default':3e2147483648},'payload':{}}", "exponent");
    refuses(reader, "{'schema':" + "{'type':'array','items':".repeat(100_000), "100 levels");
  }

  private static void texts() {
    refuses(column(DataType.array(DataType.TEXT)), "{" + "a,".repeat(MANY) + "a}", NESTED);
    refuses(column(DataType.array(DataType.TEXT)), "{".repeat(MANY), "100 levels");
    refuses(
        column(DataType.array(DataType.ANY_DECIMAL)),
        "[" + joined(150_000, i -> "1e9999") + "]",
        NESTED);
    refuses(
        column(DataType.list(DataType.list(DataType.INT32, true), true)),
        "[" + joined(100, i -> "'[" + "0,".repeat(80_000) + "0]'") + "]",
        NESTED);
    refuses(column(DataType.ANY_DECIMAL), "9".repeat(MANY), "10000 digits");
    refuses(column(DataType.INT64), "1e999999999", "10000 digits");
  }

  private static void avro(FakeSchemaRegistry registry) {
    Consumer<byte[]> reader =
        Parsers.reader(
            "avro", Map.of("schema.registry.url", registry.url()), Parsers.column(DataType.JSON));
    Function<String, Consumer<byte[]>> field =
        type -> {
          String schema =
              "{'type':'record','name':'R','fields':[{'name':'a','type':" + type + "}]}";
          FakeSchemaRegistry.Entry entry = registry.register("s", schema.replace('\'', '"'));
          return body -> reader.accept(entry.frame(body));
        };
    refuses(field.apply("'string'"), count(Integer.MAX_VALUE - 8, 1), "ends too soon");
    refuses(
        field.apply("{'type':'fixed','name':'F','size':2000000000}"), count(0, 1), "ends too soon");
    refuses(field.apply("{'type':'array','items':'null'}"), count(Long.MAX_VALUE, 1), NESTED);
    refuses(field.apply("['R','null']"), count(0, MANY), "100 levels");
    refuses(
        field.apply(
            "{'type':'array','items':{'type':'enum','name':'E','symbols':['"
                + "x".repeat(10_000)
                + "']}}"),
        count(500_000, 500_001),
        IMPLIED);
  }

  /** An integer of Avro, and then so many zeros. */
  private static byte[] count(long number, int zeros) {
    byte[] bytes = new byte[10 + zeros];
    return Arrays.copyOf(bytes, BinaryData.encodeLong(number, bytes, 0) + zeros);
  }

  private static String joined(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(","));
  }

  private static Consumer<byte[]> column(DataType type) {
    return text -> {
      Value value = new Value();
      value.setSlice(ValueKind.TEXT, text);
      Parsers.column(type).accept(value);
    };
  }

  private static void refuses(Consumer<byte[]> parser, String singleQuoted, String reason) {
    refuses(parser, singleQuoted.replace('\'', '"').getBytes(UTF_8), reason);
  }

  private static void refuses(Consumer<byte[]> parser, byte[] input, String reason) {
    long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    assertThatThrownBy(() -> parser.accept(input))
        .isInstanceOf(BadRowException.class)
        .hasMessageContaining(reason);
    assertThat(
            Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start))
        .isLessThan(MOST_CPU);
  }
}
