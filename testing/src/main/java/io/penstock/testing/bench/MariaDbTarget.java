package io.penstock.testing.bench;

import io.penstock.testing.MariaDbDatabase;
import java.util.Map;

/** MariaDB, with its driver's LOAD DATA of the file as the peer. */
final class MariaDbTarget implements LoadTarget {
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
