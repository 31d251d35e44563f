package io.penstock.testing.clickhouse;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A value of each type: as a record has it, and as the server spells it. Both are at the type's
 * edge where it has one.
 */
final class TypeCases {
  /** The JSON has single quotes for double. */
  record Case(String type, String json, String spelled) {
    Case(String type, String number) {
      this(type, number, number);
    }
  }

  static final List<Case> ALL =
      List.of(
          new Case("Int8", "-128"),
          new Case("Int16", "-32768"),
          new Case("Int32", "-2147483648"),
          new Case("Int64", "-9223372036854775808"),
          new Case("Int128", "-170141183460469231731687303715884105728"),
          new Case("Int256", "-5"),
          new Case("UInt8", "255"),
          new Case("UInt16", "65535"),
          new Case("UInt32", "4294967295"),
          new Case("UInt64", "18446744073709551610"),
          new Case("UInt128", "340282366920938463463374607431768211455"),
          new Case(
              "UInt256",
              "115792089237316195423570985008687907853269984665640564039457584007913129639935"),
          new Case("Float32", "0.1"),
          new Case("Float64", "-2.5e300"),
          new Case("Decimal(9, 2)", "-9999999.99"),
          new Case("Decimal(18, 4)", "-19.99"),
          new Case("Decimal(38, 0)", "300000000000000000007"),
          new Case("Decimal(76, 38)", "-1.00000000000000000000000000000000000001"),
          new Case("Bool", "true"),
          new Case("String", "'é\\u0000🧪'", "é\0🧪"),
          new Case("FixedString(4)", "'ab'", "ab"),
          new Case(
              "UUID",
              "'00112233-4455-6677-8899-aabbccddeeff'",
              "00112233-4455-6677-8899-aabbccddeeff"),
          new Case("Date", "'2149-06-06'", "2149-06-06"),
          new Case("Date32", "'1900-01-01'", "1900-01-01"),
          new Case("DateTime('UTC')", "'2106-02-07T06:28:15Z'", "2106-02-07 06:28:15"),
          new Case("DateTime('Asia/Tokyo')", "'2024-03-01T00:00:00Z'", "2024-03-01 09:00:00"),
          new Case(
              "DateTime64(9, 'UTC')",
              "'1969-12-31T23:59:59.999999999Z'",
              "1969-12-31 23:59:59.999999999"),
          new Case("DateTime64(3, 'UTC')", "'1400-06-15T00:00:00.007Z'", "1400-06-15 00:00:00.007"),
          new Case("Time", "'23:59:59'", "23:59:59"),
          new Case("Time64(3)", "'01:02:03.004'", "01:02:03.004"),
          new Case("Enum8('a, b' = -128, 'c)' = 2)", "'a, b'", "a, b"),
          new Case("Enum16('x' = 1, 'y' = 30000)", "'y'", "y"),
          new Case("IPv4", "'192.0.2.1'", "192.0.2.1"),
          new Case("IPv6", "'2001:DB8:0:0:1::1'", "2001:db8::1:0:0:1"),
          new Case("IPv6", "'192.0.2.1'", "::ffff:192.0.2.1"),
          new Case("Nullable(Int32)", "null", null),
          new Case("LowCardinality(Nullable(String))", "'low'", "low"),
          new Case("SimpleAggregateFunction(max, UInt32)", "7"),
          new Case("Array(Nullable(String))", "['x',null,'NULL']", "['x',NULL,'NULL']"),
          new Case("Array(Nullable(String))", "[]", "[]"),
          new Case("Array(Array(Int8))", "[[1],[],[2,3]]", "[[1],[],[2,3]]"),
          new Case("Map(String, Nullable(Int32))", "{'a':1,'b':null}", "{'a':1,'b':NULL}"),
          new Case("Map(UInt8, Array(String))", "{'1':['a']}", "{1:['a']}"),
          new Case("Tuple(Int8, String)", "[1,'a']", "(1,'a')"),
          new Case("Array(Tuple(n Int8, `a b` Nullable(Date)))", "[{'n':1}]", "[(1,NULL)]"),
          new Case(
              "JSON",
              "{'a':{'b':[1,2]},'c':'2024-03-01','d':[true,2]}",
              "{\"a\":{\"b\":[1,2]},\"c\":\"2024-03-01\",\"d\":[true,2]}"));

  private TypeCases() {}

  static String columns() {
    return joined(i -> "c" + i + " " + ALL.get(i).type());
  }

  static String record() {
    return "{" + joined(i -> "'c" + i + "':" + ALL.get(i).json()) + "}";
  }

  static String selectFrom(String table) {
    return "SELECT " + joined(i -> "toString(c" + i + ")") + " FROM " + table;
  }

  static List<String> spelled() {
    return ALL.stream().map(Case::spelled).toList();
  }

  private static String joined(IntFunction<String> part) {
    return IntStream.range(0, ALL.size()).mapToObj(part).collect(Collectors.joining(", "));
  }
}
