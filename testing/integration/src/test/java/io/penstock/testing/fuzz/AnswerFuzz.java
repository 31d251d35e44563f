package io.penstock.testing.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.penstock.spi.row.Value;
import io.penstock.spi.type.DataType;
import io.penstock.stores.postgres.PostgresType;
import io.penstock.stores.postgres.export.BinaryReader;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Fuzzes the readers of what servers answer. A server that sends nonsense fails the task, so any
 * exception will do, but it must not take the worker's memory or a core with it.
 */
final class AnswerFuzz {
  private static final List<Class<?>> ANY_FAILURE = List.of(RuntimeException.class);

  /** Servers limit the depth of types and expressions. */
  private static final int LONGEST_TEXT = 1000;

  private final Fuzzer fuzzer;

  private AnswerFuzz(Fuzzer fuzzer) {
    this.fuzzer = fuzzer;
  }

  public static void main(String[] arguments) {
    AnswerFuzz all = new AnswerFuzz(new Fuzzer(arguments));
    all.fuzzPostgres();
    all.fuzzClickHouse();
    all.fuzzText(
        "DuckDB type",
        type -> call("duckdb.TypeParser", "parse", null, type),
        "STRUCT(\"a b\" DECIMAL(5,2)[], e ENUM('a', 'b''c'), m MAP(VARCHAR, UNION(i INTEGER))[3])");
    all.fuzzer.conclude();
  }

  private void fuzzPostgres() {
    Object numeric = call("postgres.PostgresTypes", "builtIn", null, 1700, -1);
    Object wire = call("postgres.PostgresType$Wire", "valueOf", null, "ARRAY");
    Object array =
        make(
            "postgres.PostgresType",
            DataType.array(DataType.ANY_DECIMAL),
            wire,
            1231,
            "numeric[]",
            -1,
            numeric);
    BinaryReader reader = new BinaryReader();
    fuzzBytes(
        "PostgreSQL array",
        "00000030 00000002 00000000 000006a4 00000001 00000001 00000002 00000001 0000000c 0002 0000 0000 0002 0001 1388 ffffffff",
        bytes -> {
          reader.open(bytes, 0);
          reader.read((PostgresType) array, new Value());
        });
  }

  private void fuzzClickHouse() {
    String tuple =
        "Tuple(a Array(Nullable(String)), `b c` Map(Enum8('x\\'' = 1), Decimal(38, 2)), d IPv6, e DateTime64(3, 'UTC'))";
    fuzzText(
        "ClickHouse type",
        type -> call("clickhouse.type.TypeParser", "parse", null, type, ""),
        tuple);
    fuzzText(
        "ClickHouse view",
        tree -> call("clickhouse.SyntaxNode", "parse", null, tree.lines().toList()),
        "SelectQuery (children 1)\n Function toDate (alias d) (children 1)\n  Identifier t\n Literal 'a, b'");
    Object reader =
        make(
            "clickhouse.type.ValueReader",
            call("clickhouse.type.TypeParser", "parse", null, tuple, ""));
    fuzzBytes(
        "ClickHouse row",
        "02 00 01 61 01 01 01" + "07".repeat(16 + 16) + "0100000000000000",
        bytes ->
            call(
                "clickhouse.type.ValueReader",
                "read",
                reader,
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN),
                new Value()));
    String checksum = "00".repeat(16);
    fuzzBytes(
        "ClickHouse frames",
        checksum + "02 0a000000 01000000 61" + checksum + "82 0c000000 02000000 20 6162",
        bytes ->
            call(
                "clickhouse.http.FrameReader", "errorText", null, new ByteArrayInputStream(bytes)));
  }

  private void fuzzText(String name, Consumer<String> parser, String sample) {
    fuzzer.fuzz(
        name,
        Samples.bytes(List.of(sample)),
        bytes -> parser.accept(new String(bytes, 0, Math.min(bytes.length, LONGEST_TEXT), UTF_8)),
        fuzzer.inputs / 2,
        ANY_FAILURE);
  }

  private void fuzzBytes(String name, String hex, Consumer<byte[]> parser) {
    fuzzer.fuzz(
        name,
        List.of(HexFormat.of().parseHex(hex.replace(" ", ""))),
        parser,
        fuzzer.inputs / 2,
        ANY_FAILURE);
  }

  /** These classes are private to their stores. */
  private static Object call(String type, String name, Object target, Object... arguments) {
    Method method =
        Stream.of(classOf(type).getDeclaredMethods())
            .filter(m -> m.getName().equals(name) && m.getParameterCount() == arguments.length)
            .findAny()
            .orElseThrow();
    method.setAccessible(true);
    return unwrapped(() -> method.invoke(target, arguments));
  }

  private static Object make(String type, Object... arguments) {
    Constructor<?> constructor = classOf(type).getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    return unwrapped(() -> constructor.newInstance(arguments));
  }

  private static Class<?> classOf(String type) {
    return (Class<?>) unwrapped(() -> Class.forName("io.penstock.stores." + type));
  }

  private static Object unwrapped(Callable<Object> step) {
    try {
      return step.call();
    } catch (Exception e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalStateException(e);
    }
  }
}
