package io.penstock.testing.crossstore;

import static io.penstock.testing.fixture.Spelling.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.testing.contract.change.ChangeEventScenario;
import io.penstock.testing.fixture.SqlFixture;
import io.penstock.testing.fixture.Wire;
import io.penstock.testing.jdbc.PlainPostgresFixture;
import io.penstock.testing.mariadb.MariaDbFixture;
import io.penstock.testing.postgres.PostgresFixture;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Debezium's geometries, in the columns that the servers have for them. */
class GeometriesIT {
  private static final Schema POINT =
      SchemaBuilder.struct()
          .name("io.debezium.data.geometry.Point")
          .field("x", Schema.FLOAT64_SCHEMA)
          .field("y", Schema.FLOAT64_SCHEMA)
          .field("wkb", Schema.OPTIONAL_BYTES_SCHEMA)
          .field("srid", Schema.OPTIONAL_INT32_SCHEMA)
          .build();
  private static final Schema GEOMETRY =
      SchemaBuilder.struct()
          .name("io.debezium.data.geometry.Geometry")
          .field("wkb", Schema.BYTES_SCHEMA)
          .field("srid", Schema.OPTIONAL_INT32_SCHEMA)
          .field(
              "extensions",
              SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).optional().build())
          .build();

  private static Struct point(Integer srid) {
    return new Struct(POINT)
        .put("x", 1.5)
        .put("y", -0.1)
        .put("wkb", wkb("POINT (1.5 -0.1)"))
        .put("srid", srid);
  }

  private static Struct geometry(String text, Map<String, String> extensions) {
    return new Struct(GEOMETRY).put("wkb", wkb(text)).put("extensions", extensions);
  }

  /** Encodes a point, a line string or a polygon, big-endian. */
  private static byte[] wkb(String text) {
    int type = 1 + List.of("POINT", "LINESTRING", "POLYGON").indexOf(text.split(" ", 2)[0]);
    List<String> parts =
        Pattern.compile("\\(([^()]+)\\)").matcher(text).results().map(m -> m.group(1)).toList();
    ByteBuffer out = ByteBuffer.allocate(1000).put((byte) 0).putInt(type);
    if (type == 3) {
      out.putInt(parts.size());
    }
    for (String part : parts) {
      List<String> numbers = List.of(part.split(",? "));
      if (type != 1) {
        out.putInt(numbers.size() / 2);
      }
      numbers.forEach(number -> out.putDouble(Double.parseDouble(number)));
    }
    byte[] bytes = new byte[out.flip().remaining()];
    out.get(bytes);
    return bytes;
  }

  abstract static class InTable extends ChangeEventScenario {
    final SqlFixture sql;

    InTable(SqlFixture store) {
      super(store);
      sql = store;
    }

    /**
     * Loads a row into table {@code t}, whose columns are named {@code g0}, {@code g1} and so on.
     */
    void write(Struct... geometries) {
      SchemaBuilder schema = image();
      Object[] values = new Object[1 + geometries.length];
      values[0] = (int) position;
      for (int i = 0; i < geometries.length; i++) {
        schema.field("g" + i, geometries[i].schema());
        values[1 + i] = geometries[i];
      }
      image = schema.build();
      write("c", values);
    }
  }

  @Nested
  class InMariaDb extends InTable {
    InMariaDb() {
      super(new MariaDbFixture());
    }

    @ParameterizedTest
    @EnumSource
    void keepsTheShapeAndTheSrid(Wire over) {
      use(over);
      sql.execute(
          "CREATE TABLE t (id int PRIMARY KEY, g0 point, g1 geometry, g2 point, g3 multipoint)");
      // PostGIS has the SRID inside the bytes too.
      byte[] extended =
          HexFormat.of().parseHex("0101000020110f0000000000000000f03f0000000000000040");
      write(
          point(4326),
          geometry("LINESTRING (0 0, 1 2)", null),
          new Struct(GEOMETRY).put("wkb", extended).put("srid", 3857),
          new Struct(GEOMETRY)
              .put(
                  "wkb",
                  HexFormat.of()
                      .parseHex(
                          "000000000400000001" + HexFormat.of().formatHex(wkb("POINT (3 4)")))));

      sink.load();

      assertThat(
              sql.query(
                  "SELECT ST_AsText(g0), ST_SRID(g0), ST_AsText(g1), ST_SRID(g1), ST_AsText(g2), ST_SRID(g2), ST_AsText(g3) FROM t"))
          .containsExactly(
              row(
                  "POINT(1.5 -0.1)",
                  4326,
                  "LINESTRING(0 0,1 2)",
                  0,
                  "POINT(1 2)",
                  3857,
                  "MULTIPOINT(3 4)"));
    }
  }

  @Nested
  class InPostgres extends InTable {
    InPostgres() {
      super(new PostgresFixture());
    }

    @ParameterizedTest
    @EnumSource
    void fillsEachGeometricType(Wire over) {
      use(over);
      sql.execute(
          "CREATE TABLE t (id int PRIMARY KEY, g0 point, g1 lseg, g2 path, g3 box, g4 polygon, g5 circle, g6 line)");
      Schema circle =
          SchemaBuilder.struct()
              .name("Circle")
              .field("center", POINT)
              .field("radius", Schema.FLOAT64_SCHEMA)
              .build();
      SchemaBuilder line = SchemaBuilder.struct().name("Line");
      "abc".chars().forEach(name -> line.field(Character.toString(name), Schema.FLOAT64_SCHEMA));
      write(
          point(null),
          geometry("LINESTRING (0 0, 1 2)", Map.of("type", "lseg")),
          geometry("LINESTRING (0 0, 1 2, 3 0)", Map.of("type", "path", "closed", "true")),
          geometry("POLYGON ((3 4, 3 2, 1 2, 1 4, 3 4))", Map.of("type", "box")),
          geometry("POLYGON ((0 0, 1 2, 3 0, 0 0))", Map.of("type", "polygon")),
          new Struct(circle).put("center", point(null)).put("radius", 2.0),
          new Struct(line.build()).put("a", 1.0).put("b", -1.0).put("c", 0.5));

      sink.set("errors.max.warnings", 0).load();

      assertThat(sql.values("SELECT concat_ws(' ', g0, g1, g2, g3, g4, g5, g6) FROM t"))
          .containsExactly(
              "(1.5,-0.1) [(0,0),(1,2)] ((0,0),(1,2),(3,0)) (3,4),(1,2) ((0,0),(1,2),(3,0)) <(1.5,-0.1),2> {1,-1,0.5}");
    }

    @Test
    void rejectsWhatTheColumnCannotHold() {
      use(Wire.STRUCTS);
      sql.execute("CREATE TABLE t (id int PRIMARY KEY, g0 polygon)");
      write(geometry("POLYGON ((0 0, 9 0, 0 9, 0 0), (1 1, 2 1, 1 2, 1 1))", null));
      write(geometry("POINT (1 2)", null));
      write(new Struct(GEOMETRY).put("wkb", new byte[] {1, 3, 0}));

      sink.tolerateErrors().load();

      assertThat(sink.deadLetters().offsets()).containsExactly(0L, 1L, 2L);
      assertThat(sql.rows("t")).isEmpty();
    }
  }

  @Nested
  class InPostgresByPlainJdbc extends InTable {
    InPostgresByPlainJdbc() {
      super(new PlainPostgresFixture());
    }

    @Test
    void warnsOfAnSridThatAPointCannotHold() {
      use(Wire.AVRO);
      sql.execute("CREATE TABLE t (id int PRIMARY KEY, g0 point)");
      write(point(4326));

      assertThat(sink.set("errors.max.warnings", 0).loadUntilFailure()).contains("SRID");
      sink.unset("errors.max.warnings").load();

      assertThat(sql.values("SELECT g0::text FROM t")).containsExactly("(1.5,-0.1)");
    }
  }
}
