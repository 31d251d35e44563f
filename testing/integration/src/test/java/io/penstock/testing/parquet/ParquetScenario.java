package io.penstock.testing.parquet;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.servers.Lake;
import java.util.List;

/** A sink that creates its tables in a local lake. */
abstract class ParquetScenario extends SinkScenario<ParquetFixture> {
  ParquetScenario() {
    super(new ParquetFixture(Lake.Kind.LOCAL));
    sink.set("auto.create", true).set("column.n.type", "bigint");
  }

  /** Loads the whole log, of so many rows, in one commit unless the store asks for more. */
  void loadAtOnce(int rows) {
    sink.set("commit.interval.ms", NEVER).set("commit.rows", rows).load();
  }

  /** The folders of the files of {@code t}, one for each file. */
  List<String> folders() {
    return store.files("t").stream()
        .map(file -> file.path().replaceAll("^t/|/?[^/]*$", ""))
        .toList();
  }

  /** Runs a query in DuckDB, with {@code %s} for table {@code t}. */
  List<List<String>> select(String sql) {
    return store.query(sql.formatted(store.source("t")));
  }

  /** The same over the footers' column chunks. */
  List<List<String>> selectChunks(String sql) {
    return store.query(sql.formatted("parquet_metadata(" + store.fileList("t") + ")"));
  }
}
