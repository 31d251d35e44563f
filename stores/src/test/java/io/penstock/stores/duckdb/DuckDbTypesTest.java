package io.penstock.stores.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.TableName;
import io.penstock.spi.type.DataType;
import io.penstock.spi.type.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckDbTypesTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static DuckDbFile db;

  @BeforeAll
  static void open(@TempDir Path folder) {
    db = new DuckDbFile(folder);
  }

  @AfterAll
  static void close() {
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          boolean | yes | true
          tinyint | -128 |
          utinyint | 255 |
          usmallint | 65535 |
          uinteger | 4294967295 |
          bigint | -9223372036854775808 |
          ubigint | 18446744073709551610 |
          hugeint | -170141183460469231731687303715884105728 |
          hugeint | -5 |
          uhugeint | 340282366920938463463374607431768211455 |
          bignum | 1e40 | 10000000000000000000000000000000000000000
          float | 0.1 |
          double | -Infinity | -inf
          decimal(4,1) | -999.9 |
          decimal(9,2) | -19.995 | -20.00
          decimal(18,4) | 99999999999999.9999 |
          decimal(38,2) | -300000000000000000007.25 |
          decimal(38,2) | -0.25 |
          varchar | it's 😀 and longer than twelve bytes |
          varchar | short |
          json | {"k": [1, "a'b"]} |
          blob | AAH/ | \\x00\\x01\\xFF
          uuid | F0000000-0000-4000-8000-00000000000A | f0000000-0000-4000-8000-00000000000a
          enum('a', 'b''c, d)') | b'c, d) |
          date | 1400-06-15 |
          date | 0044-03-15 BC | 0044-03-15 (BC)
          date | 0001-03-15 BC | 0001-03-15 (BC)
          date | 12345-01-01 |
          date | -infinity |
          time | 24:00:00 |
          time_ns | 01:02:03.123456789 |
          timetz | 01:02:03+05:30 |
          timestamp_s | 1969-12-31 23:59:58.5 | 1969-12-31 23:59:59
          timestamp_s | infinity |
          timestamp_ms | 1969-12-31 23:59:59.999 |
          timestamp | 1582-10-10 00:00:00.000042 |
          timestamp | 294247-01-10 04:00:54.775806 |
          timestamp | -infinity |
          timestamp_ns | 2024-03-01 00:00:00.123456789 |
          timestamptz | 1400-03-01T05:30:00+05:30 | 1400-03-01 00:00:00+00
          timestamptz_ns | 2024-03-01T00:00:00.123456789Z | 2024-03-01 00:00:00.123456789+00
          interval | P1Y2M-3DT-4H-0.000005S | 1 year 2 months -3 days -04:00:00.000005
          interval | PT2000000000H0.000001S | 2000000000:00:00.000001
          bit | 0101 |
          int[2] | {1,NULL} | [1, NULL]
          map(int, date) | {"1": "2024-03-01", "2": null} | {1=2024-03-01, 2=NULL}
          struct("a b" int[], "x""y" text, "order" json[]) | {"order": [1], "a b": []} | {'a b': [], 'x"y': NULL, 'order': [1]}
          """)
  void storesAValueAloneAndInAList(String type, String text, String spelled) {
    String expected = spelled == null ? text : spelled;
    db.execute("CREATE OR REPLACE TABLE t (v " + type + ")");
    db.load(db.packet(text, null));
    assertThat(db.query("SELECT v::varchar FROM t")).containsExactly(expected, null);

    db.execute("CREATE OR REPLACE TABLE t (v " + type + "[])");
    db.load(db.packet(JSON.createArrayNode().add(text).addNull().toString()));
    assertThat(db.query("SELECT unnest(v)::varchar FROM t")).containsExactly(expected, null);
  }

  @Test
  void keepsAwkwardTextInsideNestedValues() throws Exception {
    db.execute(
        "CREATE OR REPLACE TABLE t (v struct(l text[][], \"it's\\\" map(text, text), s text)[])");
    String[] pieces = {
      "'", "\"", "\\", ",", " ", "[", "]", "{", "}", "(", "=", ":", "NULL", "\0", "\n", "é"
    };
    Random random = new Random(1);
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(5), 0, pieces.length)
                .mapToObj(i -> pieces[i])
                .collect(Collectors.joining());
    List<JsonNode> sent = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      Object lists = List.of(Arrays.asList(text.get(), null, text.get()), List.of());
      sent.add(
          JSON.valueToTree(
              List.of(
                  Map.of("l", lists, "it's\\", Map.of(text.get(), text.get()), "s", text.get()))));
    }
    db.load(db.packet(sent.stream().map(JsonNode::toString).toArray(String[]::new)));
    List<String> stored = db.query("SELECT to_json(v)::varchar FROM t");
    for (int i = 0; i < sent.size(); i++) {
      assertThat(JSON.readTree(stored.get(i))).isEqualTo(sent.get(i));
    }
  }

  @Test
  void storesADocumentInAVariantAsAnObject() {
    db.execute("CREATE OR REPLACE TABLE t (v variant, l variant[])");
    db.load(db.packet(List.of(List.of("{\"k\": 1}", "[{\"k\": 2}]"))));
    assertThat(db.query("SELECT v.k::int + l[1].k::int FROM t")).containsExactly("3");
  }

  @ParameterizedTest
  @CsvSource({
    "date, 5881581-01-01",
    "timestamp, 294247-01-10 04:00:54.775807",
    "timestamp_s, 300000-01-01",
    "timestamp_ns, 1600-01-01"
  })
  void rejectsDatesThatWouldWrap(String type, String text) {
    db.execute("CREATE OR REPLACE TABLE t (v " + type + ")");
    assertThatThrownBy(() -> db.packet(text))
        .isInstanceOf(BadRowException.class)
        .hasMessageContainingAll("column \"v\"", "outside");
  }

  @Test
  void createsColumnsThatHoldEachType() {
    List<DataType> types =
        List.of(
            DataType.unsigned(64),
            DataType.decimal(12, 2),
            DataType.instant(9),
            DataType.list(DataType.UUID, true),
            DataType.map(
                DataType.TEXT,
                DataType.struct(List.of(new Field("a \"b", DataType.DATE, true))),
                true));
    TableName name = new TableName(null, "made");
    db.store.create(name, List.of(new Field("first", DataType.decimal(3, -2), true)), List.of());
    db.store.addColumns(
        name, types.stream().map(type -> new Field(type.kind().name(), type, true)).toList());
    assertThat(db.store.describe(name).columns())
        .map(Column::type)
        .startsWith(DataType.decimal(5, 0))
        .endsWith(types.toArray(DataType[]::new));
  }
}
