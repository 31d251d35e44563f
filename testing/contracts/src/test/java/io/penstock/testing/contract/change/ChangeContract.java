package io.penstock.testing.contract.change;

import io.penstock.testing.contract.EngineOnly;
import io.penstock.testing.contract.EvolutionContract;
import io.penstock.testing.contract.LooseKeysContract;
import io.penstock.testing.contract.MappingContract;
import io.penstock.testing.contract.RandomMirrorsContract;
import io.penstock.testing.contract.SourceTypesContract;
import io.penstock.testing.fixture.ExportFixture;
import org.junit.jupiter.api.Nested;

/**
 * What a store promises if it can change rows by key. It is extended as {@link
 * io.penstock.testing.contract.StoreContract} is.
 */
public abstract class ChangeContract {
  /** An empty database. Each test takes its own. */
  protected abstract ExportFixture newFixture();

  @Nested
  class WriteModes extends WriteModesContract {
    WriteModes() {
      super(newFixture());
    }
  }

  @Nested
  class Keys extends KeysContract {
    Keys() {
      super(newFixture());
    }
  }

  @Nested
  class Constraints extends ConstraintsContract {
    Constraints() {
      super(newFixture());
    }
  }

  @Nested
  class ChangeEvents extends ChangeEventsContract {
    ChangeEvents() {
      super(newFixture());
    }
  }

  @Nested
  @EngineOnly
  class UnwrappedEvents extends UnwrappedEventsContract {
    UnwrappedEvents() {
      super(newFixture());
    }
  }

  @Nested
  class LooseKeys extends LooseKeysContract {
    LooseKeys() {
      super(newFixture());
    }
  }

  @Nested
  class RandomMirrors extends RandomMirrorsContract {
    RandomMirrors() {
      super(newFixture());
    }
  }

  @Nested
  class Mirrors extends MirrorsContract {
    Mirrors() {
      super(newFixture());
    }
  }

  @Nested
  class SourceTypes extends SourceTypesContract {
    SourceTypes() {
      super(newFixture());
    }
  }

  @Nested
  class Evolution extends EvolutionContract {
    Evolution() {
      super(newFixture());
    }
  }

  @Nested
  @EngineOnly
  class Mapping extends MappingContract {
    Mapping() {
      super(newFixture());
    }
  }

  @Nested
  class RandomChanges extends RandomChangesContract {
    RandomChanges() {
      super(newFixture());
    }
  }
}
