package io.penstock.testing.spark;

import io.penstock.testing.driver.LongOnly;
import org.junit.jupiter.api.Nested;

/** All tests with Spark. They are in one class so that one test JVM runs them, on one Spark. */
@LongOnly
class SparkIT {
  @Nested
  class HiveLayout extends HiveLayoutInSpark {}

  @Nested
  class Tables extends TablesInSpark {}

  @Nested
  class Maintenance extends MaintenanceInSpark {}

  @Nested
  class Changes extends ChangesInSpark {}
}
