package io.penstock.benchmarks.store;

import io.penstock.benchmarks.load.LoadTarget;
import io.penstock.benchmarks.load.LoadVariation;
import io.penstock.benchmarks.shape.MariaDbShapes;
import io.penstock.benchmarks.shape.Shape;
import io.penstock.benchmarks.shape.ShapeFiles;
import io.penstock.testing.servers.MariaDbDatabase;
import java.util.Map;

/** MariaDB, with its driver's LOAD DATA of the file as the peer. */
public final class MariaDbTarget implements LoadTarget {
  private final MariaDbDatabase database = new MariaDbHost().database();

  @Override
  public Map<String, String> emptied(Shape shape) {
    database.execute("DROP TABLE IF EXISTS t, penstock_offsets");
    database.execute("CREATE TABLE t (" + shape.describe("%s %s", MariaDbShapes::typeOf) + ")");
    return database.settings();
  }

  @Override
  public String peer() {
    return "LOAD DATA LOCAL";
  }

  @Override
  public void loadAsPeer(ShapeFiles files, LoadVariation.Source source) {
    run(
        "LOAD DATA LOCAL INFILE '"
            + files.csv()
            + "' INTO TABLE t FIELDS TERMINATED BY ',' IGNORE 1 LINES");
  }

  @Override
  public String checksum(Shape shape) {
    return run(
        "SELECT CONCAT(count(*), ' rows, ', SUM(CRC32(CONCAT_WS('|', "
            + shape.describe("%s", kind -> "")
            + ")))) FROM t");
  }

  private String run(String sql) {
    return LoadTarget.run(() -> database.connect("&allowLocalInfile=true"), sql);
  }
}
