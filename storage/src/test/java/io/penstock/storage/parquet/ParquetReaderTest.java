package io.penstock.storage.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.penstock.spi.bytes.ByteSink;
import io.penstock.spi.export.RowStream;
import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.json.JsonValueWriter;
import io.penstock.spi.row.Row;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that DuckDB wrote. */
class ParquetReaderTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"uncompressed", "snappy", "lz4_raw", "zstd", "gzip"})
  void readsEachTypeWithEachCodec(String codec) throws Exception {
    ParquetReader reader =
        written(
            """
            SELECT true b, -7::TINYINT i, 4294967295::UINTEGER u, 18446744073709551615::UBIGINT w, 0.5::FLOAT f,
              -19.99::DECIMAL(5,2) d, -300000000000000000007::DECIMAL(38,0) e, 'Åsa' s, DATE '1400-06-15' a,
              TIME '01:02:03.000004' t, TIMESTAMP '1969-12-31 23:59:59.999999' m,
              'ffffffff-0000-4000-8000-00000000000a'::UUID g, ['x', NULL] l, []::INT[] o, NULL::INT[] z,
              MAP {'k': [{'n': 1, 'p': NULL::INT}]} n
            """,
            "COMPRESSION " + codec);

    assertThat(rows(reader.read(0), reader.fields().size()))
        .containsExactly(
            ("true -7 4294967295 18446744073709551615 0.5 -19.99 -300000000000000000007 'Åsa' '1400-06-15'"
                    + " '01:02:03.000004' '1969-12-31T23:59:59.999999' 'ffffffff-0000-4000-8000-00000000000a'"
                    + " ['x',null] [] null {'k':[{'n':1,'p':null}]}")
                .replace('\'', '"'));
  }

  @Test
  void readsSomeColumnsOfOneRowGroup() throws Exception {
    ParquetReader reader =
        written("SELECT range a, -range b FROM range(5000)", "ROW_GROUP_SIZE 2048");

    assertThat(reader.rowGroups()).containsExactly(2048L, 2048L, 904L);
    assertThat(rows(reader.read(2, List.of("missing", "b")), 2))
        .hasSize(904)
        .startsWith("null -4096");
  }

  @Test
  void namesAFileThatIsNotParquet() {
    assertThatThrownBy(
            () ->
                new ParquetReader(
                    "a.csv", 20, (offset, length) -> new ByteArrayInputStream(new byte[20])))
        .isInstanceOf(FatalException.class)
        .hasMessageContaining("a.csv cannot be read as Parquet");
  }

  @Test
  void takesAFailingSourceForAnOutage() {
    ParquetReader.Source failing =
        (offset, length) -> {
          throw new IOException("reset");
        };

    assertThatThrownBy(() -> new ParquetReader("a", 20, failing))
        .isInstanceOf(OutageException.class);
  }

  private ParquetReader written(String query, String options) throws Exception {
    Path file = folder.resolve("f.parquet");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + file + "' (" + options + ")");
    }
    byte[] bytes = Files.readAllBytes(file);
    return new ParquetReader(
        "f",
        bytes.length,
        (offset, length) -> new ByteArrayInputStream(bytes, (int) offset, (int) length));
  }

  private static List<String> rows(RowStream stream, int columns) {
    List<String> rows = new ArrayList<>();
    JsonValueWriter json = new JsonValueWriter();
    for (Row row = new Row(); stream.next(row); ) {
      ByteSink text = new ByteSink(64);
      for (int i = 0; i < columns; i++) {
        json.write(row.value(i), text);
        text.putByte(' ');
      }
      rows.add(new String(text.drain(), UTF_8).strip());
    }
    return rows;
  }
}
