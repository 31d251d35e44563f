package io.penstock.testing.faults;

import io.penstock.testing.fixture.StoreFixture;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A store that a sink loads during a run.
 *
 * @param settings what the sink needs beyond the fixture's settings, or in their place
 * @param cleanUp ends its server, or removes its files
 */
record Destination(
    StoreFixture store,
    Map<String, String> settings,
    Optional<Link> link,
    boolean needsOneWorker,
    Runnable cleanUp) {

  Map<String, String> allSettings() {
    Map<String, String> all = new HashMap<>(store.settings());
    all.putAll(settings);
    return all;
  }
}
