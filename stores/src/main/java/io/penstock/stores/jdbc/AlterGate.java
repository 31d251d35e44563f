package io.penstock.stores.jdbc;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.failure.OutageException;
import io.penstock.spi.store.StoreSettings;
import io.penstock.spi.store.TableName;
import io.penstock.stores.jdbc.JdbcDialect.Trait;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Keeps this process's writers out of H2 while a table is altered. H2 does that by copying the
 * table, and loses the rows that are written meanwhile. For other databases it does nothing.
 */
final class AlterGate {
  private static final int ALL = 1 << 20;
  private static final Semaphore PLACES = new Semaphore(ALL, true);

  private final boolean needed;
  private final StoreSettings settings;
  private int held;

  AlterGate(JdbcDialect dialect, StoreSettings settings) {
    this.needed = dialect.has(Trait.ALTERS_BY_COPYING);
    this.settings = settings;
  }

  /** Holds off all altering until {@link #leave}. */
  void enter() {
    take(1);
  }

  void leave() {
    PLACES.release(held);
    held = 0;
  }

  /** Waits for any altering by this process to end. */
  void awaitAltering() {
    if (held == 0) {
      enter();
      leave();
    }
  }

  void alter(TableName table, Runnable steps) {
    if (needed && settings.url().matches("(?is)jdbc:h2:(tcp|ssl):.*|.*;AUTO_SERVER=(?!false).*")) {
      throw new FatalException(
          "Table %s needs a new or wider column, but an H2 server loses the rows that other workers write meanwhile. Alter it yourself while the connector is stopped."
              .formatted(table));
    }
    take(ALL);
    try {
      steps.run();
    } finally {
      leave();
    }
  }

  private void take(int places) {
    if (!needed) {
      return;
    }
    try {
      if (!PLACES.tryAcquire(places, settings.timeout().toMillis() / 2, TimeUnit.MILLISECONDS)) {
        throw new OutageException("A table cannot be altered until other tasks have committed");
      }
      held += places;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new OutageException("The load was interrupted", e);
    }
  }
}
