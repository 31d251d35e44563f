package io.penstock.testing.postgres;

import io.penstock.testing.contract.export.TypeTable;

/** PostgreSQL's types, with the values that are hardest to export. */
public final class PostgresValues {
  public static final TypeTable TYPES =
      new TypeTable(
          """
      boolean | true | false
      smallint | -32768
      bigint | -9223372036854775808 | 9223372036854775807
      real | 1.1 | 'NaN' | '-0' | 1e-45
      double precision | 0.1 | '-Infinity' | 5e-324
      text | E'a\\n"é' | ''
      bytea | '\\x00ff' | ''
      uuid | '123e4567-e89b-12d3-a456-426614174000'
      jsonb | '{"a": [1, null]}'
      phase | 'done'
      numeric(12,2) | 19.90 | -0.01
      numeric | 0.125 | 0.000 | 1e20 | -0.00010 | 1e400 + 1e-400 | 9999999999999999.9999
      numeric(3,-2) | 12300 | 0
      numeric(2,5) | 0.00012
      numeric(70,23) | -1e46 + 1e-23 | 1e-23 | 0
      varchar(3) | '🧪🧪🧪' | ''
      char(3) | 'a'
      name | repeat('n', 63)
      "char" | 'a' | '' | (-23)::"char" | (-128)::"char" | chr(92)::"char"
      date | '0001-01-01' | '9999-12-31'
      time | '24:00:00'
      time(0) | '23:59:59'
      timestamp | '4714-11-24 00:00:00 BC' | '200000-12-31 23:59:59.999999' | 'infinity' | '-infinity'
      timestamp(3) | '1969-12-31 23:59:59.999'
      timestamptz | '0001-01-01 00:00:00+00' | '9999-12-31 23:59:59.999999+00'
      interval | '1 year 2 mons 3 days 04:05:06.000007' | '-1 days +02:00:00' | '0' | '-0.5 s' | '-13 mons'
      json | '{"b":1,"a":1.0}' | 'true' | '1.50'
      positive | 1
      int[] | '{1,NULL}' | '{}'
      numeric[] | '{1.50,NULL}'
      bytea[] | ARRAY['\\x00ff'::bytea, '']
      timestamptz[] | '{2024-03-01 00:00:00.000042+00}'
      interval[] | '{1 day}'
      jsonb[] | '{[1],2}'
      phase[] | '{new,NULL}'
      inet | '192.0.2.1' | '2001:db8::/32' | '::1'
      inet[] | '{192.0.2.1,NULL}'
      int4range | '[1,5)' | 'empty'
      tstzrange | '[2024-03-01 00:00:00.000042+00,)'
      point | '(0.1,-1e-300)' | '(NaN,-Infinity)'
      timetz | '01:02:03+05:30' | '24:00:00+00' | '00:00:00.5-08' | '01:02:03+00:00:07'
      bit(3) | '101'
      money | '19.99'
      oid | 4294967295
      xml | '<a>é</a>'
      tsvector | 'a:1 b:2'
      bit(1) | '1' | '0'
      bit(12) | '000000000001' | '100000000000' | '000000000000'
      bit(3)[] | '{101,NULL}'
      varbit | '0010' | ''
      cidr | '192.0.2.0/24'
      macaddr | '08:00:2b:01:02:03'
      box | '(1,2),(3,4)'
      int4multirange | '{[1,3),[5,7)}'
      hstore | 'a=>1, "b \\"c"=>NULL' | ''
      ltree | 'a.b'
      citext | 'Ab'
      oid[] | '{1,NULL}'
      point[] | ARRAY[point(1,2), NULL]
      pair | '(1,"x y")' | '(,)'
      """);

  /** A decimal with no declared scale is text in plain rows, but a number in change events. */
  public static final TypeTable NOT_NUMBERS =
      new TypeTable(
          """
      numeric | 'NaN' | '-Infinity'
      numeric[] | '{1.50,NaN}'
      """);

  /** Protobuf's dates and instants lie in the years 1 to 9999, so there these go as text. */
  public static final TypeTable FAR_YEARS =
      new TypeTable(
          """
      date | '4714-11-24 BC' | '5874897-12-31' | '0001-12-31 BC'
      timestamptz | 'infinity' | '-infinity' | '0001-01-01 00:00:00+00 BC' | '12345-01-01 00:00:00+00'
      """);

  /** What only text can carry in every format. */
  public static final TypeTable BEYOND_SCHEMAS =
      new TypeTable(
          """
      numeric(5,2) | 'NaN' | 1.5
      date | 'infinity' | '-infinity'
      timestamp | '294276-12-31 23:59:59.999999'
      int[] | '{{1,2},{3,NULL}}'
      jsonb | 'null' | '"7"' | '"{"'
      """);

  private PostgresValues() {}

  /** Creates the types that are not built in. */
  public static void defineTypes(PostgresFixture store) {
    store.execute(
        "CREATE DOMAIN positive AS int CHECK (VALUE > 0)",
        "CREATE TYPE pair AS (a int, b text)",
        "CREATE EXTENSION hstore",
        "CREATE EXTENSION ltree",
        "CREATE EXTENSION citext");
  }
}
