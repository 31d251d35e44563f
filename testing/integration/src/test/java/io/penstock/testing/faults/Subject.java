package io.penstock.testing.faults;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A connector that is put through the faults, with its store. */
interface Subject extends AutoCloseable {
  /** The connector's name. */
  String name();

  Map<String, String> settings();

  /** The connectors that feed this one. */
  default List<Subject> upstream() {
    return List.of();
  }

  default int tasks() {
    return Rig.TASKS;
  }

  /** Nothing for a store that runs inside the worker. */
  Optional<Link> link();

  /** Whether the store lets only one process in. */
  boolean needsOneWorker();

  /** Adds rows to the store, for a connector that reads it. One thread calls it. */
  default void write(int rows) {}

  /** A condition that holds once the connector has delivered what is due at this moment. */
  BooleanSupplier caughtUp();

  /** Checks every row, once the load and the workers have stopped. */
  Audit audit();

  @Override
  void close();

  record Audit(int rows, int deadLetters, List<String> violations) {}
}
