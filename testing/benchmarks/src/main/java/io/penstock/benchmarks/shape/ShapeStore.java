package io.penstock.benchmarks.shape;

import io.penstock.benchmarks.Destination;
import io.penstock.cli.demo.cluster.Checkout;
import java.nio.file.Path;
import java.util.Map;

/** A table for each topic of a shape, named {@code t0} and so on, in one kind of store. */
public interface ShapeStore {
  /** How Penstock reaches it. */
  Map<String, String> settings();

  /** The settings of the peer for this store, tuned, if it has one. */
  default Map<String, String> peerSettings(String sinkClass) {
    return Map.of();
  }

  /** The archive that Penstock needs for it. */
  default Path archive() {
    return Checkout.archive();
  }

  Destination emptied(String connector);
}
