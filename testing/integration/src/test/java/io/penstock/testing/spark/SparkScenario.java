package io.penstock.testing.spark;

import io.penstock.testing.contract.SinkScenario;
import io.penstock.testing.iceberg.IcebergFixture;
import io.penstock.testing.servers.Lake;
import io.penstock.testing.servers.Spark;
import java.util.List;

/** A sink and Spark, which share an empty REST catalog on a disk. */
abstract class SparkScenario extends SinkScenario<IcebergFixture> {
  protected final Spark spark = Spark.shared();

  SparkScenario() {
    super(IcebergFixture.rest(Lake.Kind.LOCAL));
    spark.use(store.settings());
  }

  /** The clauses are those that may follow {@code USING iceberg}, but for the properties. */
  protected void createInSpark(String table, String columns, String clauses, int formatVersion) {
    spark.sql(
        "CREATE TABLE %s (%s) USING iceberg %s TBLPROPERTIES ('format-version' = '%d')"
            .formatted(table, columns, clauses, formatVersion));
  }

  protected List<String> values(String query) {
    return spark.sql(query).stream().map(row -> row.get(0)).toList();
  }

  /** Returns how many files it has replaced. A group of files that meets a conflict is left out. */
  protected int compact() {
    String options = "map('rewrite-all', 'true', 'partial-progress.enabled', 'true')";
    return Integer.parseInt(
        values("CALL system.rewrite_data_files(table => 'default.t', options => " + options + ")")
            .get(0));
  }

  protected void expireAllButTheNewestSnapshot() {
    spark.sql("CALL system.expire_snapshots('default.t', TIMESTAMP '9999-01-01 00:00:00', 1)");
  }
}
