package io.penstock.benchmarks.store;

import io.penstock.cli.demo.cluster.StackException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * What DuckDB finds in the Parquet files below a folder.
 *
 * @param checksum of every value of every row, with its table and partition, in any order
 */
record ParquetContents(long rows, BigDecimal checksum, long files, long bytes) {
  private static final String QUERY =
      """
      SELECT * FROM
        (SELECT count(*), sum(hash(*COLUMNS(* EXCLUDE filename), regexp_extract(filename, '/(t[0-9]+)/', 1)))
         FROM read_parquet(%1$s, filename = true, hive_partitioning = true)),
        (SELECT count(*), sum(size) FROM read_blob(%1$s))
      """;

  static ParquetContents of(Path folder) {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      ResultSet found = statement.executeQuery(QUERY.formatted("'" + folder + "/**/*.parquet'"));
      found.next();
      return new ParquetContents(
          found.getLong(1), found.getBigDecimal(2), found.getLong(3), found.getLong(4));
    } catch (SQLException e) {
      throw new StackException("DuckDB could not read the files: " + e.getMessage(), e);
    }
  }

  void requireSame(long rightRows, ParquetContents peers) {
    if (rows != rightRows || checksum.compareTo(peers.checksum) != 0) {
      throw new StackException(
          "The " + rows + " rows in the files are not the " + rightRows + " that were sent");
    }
  }

  String describe() {
    return "%.1f bytes a row in %,d files".formatted((double) bytes / rows, files);
  }
}
