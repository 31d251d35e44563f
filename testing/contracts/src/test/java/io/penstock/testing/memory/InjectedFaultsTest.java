package io.penstock.testing.memory;

import io.penstock.testing.contract.RandomHistoriesContract;
import io.penstock.testing.contract.RandomMirrorsContract;
import io.penstock.testing.contract.change.RandomChangesContract;
import io.penstock.testing.driver.DrivenSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The model tests, which have refused rows and crashes of their own, on a store that also has
 * outages, loses the answers to commits and fences its writers.
 */
@ParameterizedClass
@EnumSource(CommitProtocol.class)
class InjectedFaultsTest {
  private final RandomFaults faults;

  InjectedFaultsTest(CommitProtocol protocol) {
    faults = new RandomFaults(protocol, 30);
  }

  @AfterEach
  void aCommitHasFailedAndAnotherHasLostItsAnswer() {
    faults.assertFailedAt(Database.Step.BEFORE_COMMIT, Database.Step.AFTER_COMMIT);
  }

  @Nested
  class Histories extends RandomHistoriesContract {
    Histories() {
      super(faults.fixture());
      retryAtOnce(sink);
    }
  }

  @Nested
  class Changes extends RandomChangesContract {
    Changes() {
      super(faults.fixture());
      retryAtOnce(sink);
    }
  }

  @Nested
  class Mirrors extends RandomMirrorsContract {
    Mirrors() {
      super(faults.fixture());
      retryAtOnce(sink);
    }
  }

  private static void retryAtOnce(DrivenSink sink) {
    sink.set("retry.backoff.ms", 1);
  }
}
