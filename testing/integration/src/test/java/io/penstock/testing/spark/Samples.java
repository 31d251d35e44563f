package io.penstock.testing.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.penstock.testing.driver.DrivenSink;
import io.penstock.testing.servers.Spark;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * JSON messages with the edge values of some columns. Spark parses them too, so what Penstock has
 * stored is compared with what Spark makes of the same messages.
 */
record Samples(List<Column> columns) {
  /**
   * @param declared the value of {@code column.<name>.type}, or null for a nested type
   * @param values in JSON, with single quotes for double ones
   */
  record Column(String name, String sparkType, String declared, List<String> values) {
    /** One of the values in Spark's SQL. */
    String literal(String value) {
      return sparkType.equals("binary")
          ? "unbase64(" + value + ")"
          : "CAST(" + value + " AS " + sparkType + ")";
    }
  }

  static final Samples PRIMITIVES =
      new Samples(
          List.of(
              column("flag", "boolean", "boolean", "true", "false"),
              column("i", "int", "int", "-2147483648", "2147483647", "0", "-1", "34"),
              column(
                  "l",
                  "bigint",
                  "bigint",
                  "-9223372036854775808",
                  "9223372036854775807",
                  "9007199254740993",
                  "-1",
                  "34"),
              column("f", "float", "real", "'NaN'", "0.1", "3.4028235E38", "1.4E-45", "-0.0"),
              column(
                  "d",
                  "double",
                  "double",
                  "'NaN'",
                  "'-Infinity'",
                  "0.1",
                  "1.7976931348623157E308",
                  "4.9E-324",
                  "-0.0"),
              column("small", "decimal(9,2)", "decimal(9,2)", "-9999999.99", "14.20", "0", "-0.01"),
              column(
                  "medium",
                  "decimal(18,4)",
                  "decimal(18,4)",
                  "99999999999999.9999",
                  "-0.0001",
                  "1.28"),
              column(
                  "large",
                  "decimal(38,3)",
                  "decimal(38,3)",
                  "-" + "9".repeat(35) + ".999",
                  "300000000000000000007",
                  "-0.001",
                  "0.128"),
              column(
                  "s",
                  "string",
                  "text",
                  "''",
                  "' a/b=c%20+ '",
                  "'Åsa 🧪'",
                  "'🧪🧪🧪'",
                  "'\\uffee'",
                  "'null'",
                  "'iceberg'",
                  "'" + "z".repeat(40) + "'"),
              column("b", "binary", "bytes", "'AAkKXP8='", "'/w=='", "'fw=='", "'gA=='"),
              column(
                  "day",
                  "date",
                  "date",
                  "'2024-02-29'",
                  "'0001-01-01'",
                  "'1582-10-10'",
                  "'1969-12-31'",
                  "'1970-01-01'",
                  "'9999-12-31'"),
              column(
                  "wall",
                  "timestamp_ntz",
                  "timestamp",
                  "'2024-03-01T00:00:00.000042'",
                  "'1969-12-31T23:59:59.999999'",
                  "'1970-01-01T00:00:00'",
                  "'1400-06-15T12:00:00'"),
              column(
                  "at",
                  "timestamp",
                  "timestamptz",
                  "'2024-03-01T00:30:00.000042+01:00'",
                  "'1969-12-31T23:59:59.999999Z'",
                  "'1970-01-01T00:00:00Z'",
                  "'9999-12-31T23:59:59Z'")));

  static final Samples LISTS =
      new Samples(
          List.of(
              column("texts", "array<string>", "text[]", "['x',null,'NULL','']", "[]", "[null]"),
              column("longs", "array<bigint>", "bigint[]", "[]", "[1,null,-9007199254740993]")));

  static final Samples NESTED =
      new Samples(
          List.of(
              column(
                  "address",
                  "struct<city:string,place:struct<lat:double,since:date>>",
                  null,
                  "{'city':'Bergen','place':{'lat':60.39,'since':'1070-01-01'}}",
                  "{'city':null,'place':null}",
                  "{'city':'Oslo','place':{'lat':'NaN','since':null}}"),
              column("counts", "map<string,int>", null, "{'a':1,'':null}", "{}"),
              column(
                  "items",
                  "array<struct<price:decimal(9,2),tags:array<string>>>",
                  null,
                  "[{'price':1.50,'tags':['a']},null,{'price':null,'tags':[]}]",
                  "[]"),
              column(
                  "grid",
                  "map<string,array<array<int>>>",
                  null,
                  "{'k':[[1,2],[],null],'l':null}")));

  /** JSON keeps only milliseconds unless it is given patterns. */
  private static final String AS_JSON =
      "to_json(struct(%s), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX',"
          + " 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))";

  Samples and(Samples more) {
    return new Samples(Stream.concat(columns.stream(), more.columns.stream()).toList());
  }

  /** The columns in Spark's SQL, after {@code id}. */
  String definition() {
    return columns.stream()
        .map(column -> column.name() + " " + column.sparkType())
        .collect(joining(", ", "id int, ", ""));
  }

  void declareTypes(DrivenSink sink) {
    sink.set("column.id.type", "int");
    columns.forEach(column -> sink.set("column." + column.name() + ".type", column.declared()));
  }

  /** A column is null once it has run out of values, and all are null in the last message. */
  String[] messages() {
    int longest = columns.stream().mapToInt(column -> column.values().size()).max().orElseThrow();
    return IntStream.rangeClosed(0, longest).mapToObj(this::message).toArray(String[]::new);
  }

  /** A query whose rows are the messages, as Spark parses them. */
  String parsedBySpark() {
    String rows =
        Stream.of(messages())
            .map(
                message ->
                    "('" + Base64.getEncoder().encodeToString(message.getBytes(UTF_8)) + "')")
            .collect(joining(", "));
    return ("SELECT r.* FROM (SELECT from_json(string(unbase64(m)), '%s', map('mode', 'FAILFAST')) r"
            + " FROM VALUES %s AS messages(m))")
        .formatted(definition(), rows);
  }

  /** The rows of what may follow FROM, each as JSON. */
  List<String> read(String from) {
    String names = columns.stream().map(Column::name).collect(joining(", ", "id, ", ""));
    return Spark.shared().sql("SELECT " + AS_JSON.formatted(names) + " FROM " + from).stream()
        .map(row -> row.get(0))
        .sorted()
        .toList();
  }

  List<String> expected() {
    return read("(" + parsedBySpark() + ")");
  }

  private String message(int id) {
    return columns.stream()
        .map(c -> "'" + c.name() + "':" + (id < c.values().size() ? c.values().get(id) : "null"))
        .collect(joining(",", "{'id':" + id + ",", "}"))
        .replace('\'', '"');
  }

  private static Column column(String name, String sparkType, String declared, String... values) {
    return new Column(name, sparkType, declared, List.of(values));
  }
}
