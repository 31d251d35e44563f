package io.penstock.stores.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.penstock.stores.sql.SqlConnection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The storage version of the files that Penstock creates. */
class DuckDbFilesTest {
  private static final int VERSION_OFFSET = 12;

  /** What DuckDB 1.0 writes in a file's header, and every later release reads. */
  private static final long VERSION_OF_1_0 = 64;

  @TempDir Path folder;

  @Test
  void aNewFileHasTheFormatOfVersionOneAndKeepsIt() throws IOException {
    assertThat(versionAfterWriting("it's.db", "")).isEqualTo(VERSION_OF_1_0);
    assertThat(versionAfterWriting("it's.db", ";memory_limit=200MB")).isEqualTo(VERSION_OF_1_0);
  }

  @Test
  void theUrlCanAskForANewerFormat() throws IOException {
    assertThat(versionAfterWriting("new.db", ";storage_compatibility_version=latest"))
        .isGreaterThan(VERSION_OF_1_0);
  }

  private long versionAfterWriting(String name, String options) throws IOException {
    Path file = folder.resolve(name);
    try (SqlConnection connection =
        DuckDbConnections.open("jdbc:duckdb:" + file + options, ZoneOffset.UTC)) {
      connection.execute("CREATE OR REPLACE TABLE t AS SELECT 1 AS id; CHECKPOINT");
    }
    return ByteBuffer.wrap(Files.readAllBytes(file))
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong(VERSION_OFFSET);
  }
}
