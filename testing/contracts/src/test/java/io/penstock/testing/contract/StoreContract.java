package io.penstock.testing.contract;

import io.penstock.testing.contract.change.ChangeLogContract;
import io.penstock.testing.fixture.StoreFixture;
import org.junit.jupiter.api.Nested;

/** What every store promises. A store's test extends this class and supplies its fixture. */
public abstract class StoreContract {
  /** An empty database. Each test takes its own. */
  protected abstract StoreFixture newFixture();

  @Nested
  class Types extends TypesContract {
    Types() {
      super(newFixture());
    }
  }

  @Nested
  @EngineOnly
  class Formats extends FormatsContract {
    Formats() {
      super(newFixture());
    }
  }

  @Nested
  @EngineOnly
  class Messages extends MessagesContract {
    Messages() {
      super(newFixture());
    }
  }

  @Nested
  class Names extends NamesContract {
    Names() {
      super(newFixture());
    }
  }

  @Nested
  class TableCreation extends TableCreationContract {
    TableCreation() {
      super(newFixture());
    }
  }

  @Nested
  class Inference extends InferenceContract {
    Inference() {
      super(newFixture());
    }
  }

  @Nested
  class Defaults extends DefaultsContract {
    Defaults() {
      super(newFixture());
    }
  }

  @Nested
  @EngineOnly
  class ChangeLog extends ChangeLogContract {
    ChangeLog() {
      super(newFixture());
    }
  }

  @Nested
  class BadRows extends BadRowsContract {
    BadRows() {
      super(newFixture());
    }
  }

  @Nested
  class ExactlyOnce extends ExactlyOnceContract {
    ExactlyOnce() {
      super(newFixture());
    }
  }

  @Nested
  class Resuming extends ResumingContract {
    Resuming() {
      super(newFixture());
    }
  }

  @Nested
  class Restores extends RestoresContract {
    Restores() {
      super(newFixture());
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(newFixture());
    }
  }

  @Nested
  class FlowControl extends FlowControlContract {
    FlowControl() {
      super(newFixture());
    }
  }

  @Nested
  class Monitoring extends MonitoringContract {
    Monitoring() {
      super(newFixture());
    }
  }

  @Nested
  class RandomHistories extends RandomHistoriesContract {
    RandomHistories() {
      super(newFixture());
    }
  }
}
