package io.penstock.testing.contract.export;

import io.penstock.testing.fixture.ExportFixture;
import org.junit.jupiter.api.Nested;

/**
 * What every store's export side promises. A store's test extends this and supplies its fixture.
 */
public abstract class ExportContract {
  /** An empty database. Each test takes its own. */
  protected abstract ExportFixture newFixture();

  /** An empty database that tables are copied to and back from. */
  protected abstract ExportFixture newOtherFixture();

  @Nested
  class RoundTrip extends RoundTripContract {
    RoundTrip() {
      super(newFixture(), ExportContract.this::newOtherFixture);
    }
  }

  @Nested
  class Selecting extends SelectingContract {
    Selecting() {
      super(newFixture());
    }
  }

  @Nested
  class Ranges extends RangesContract {
    Ranges() {
      super(newFixture());
    }
  }

  @Nested
  class Restarts extends RestartsContract {
    Restarts() {
      super(newFixture());
    }
  }

  @Nested
  class Following extends FollowingContract {
    Following() {
      super(newFixture());
    }
  }
}
