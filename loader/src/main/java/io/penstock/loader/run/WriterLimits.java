package io.penstock.loader.run;

import io.penstock.engine.bind.FieldRules;
import io.penstock.engine.job.LoadJob;
import io.penstock.spi.config.Settings;
import io.penstock.spi.store.Column;
import io.penstock.spi.store.KeyedTable;
import io.penstock.spi.store.StoreProvider;
import io.penstock.spi.store.Table;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many connections write a load, and how they share it.
 *
 * @param legBytes the memory of the records that one of them takes at a time
 * @param patience how long one waits for another
 */
record WriterLimits(int connections, long legBytes, Duration patience) {
  static final WriterLimits ONE = new WriterLimits(1, Long.MAX_VALUE, Duration.ZERO);

  /** A longer leg would be settled in parts, and all but the first would wait for their turn. */
  private static final long LONGEST_LEG_BYTES = 16 << 20;

  private static final Duration MOST_PATIENCE = Duration.ofSeconds(5);

  /**
   * One, unless the table comes to hold the same rows in whichever order they reach it.
   *
   * @param table null if the load creates it
   */
  static WriterLimits of(int wanted, LoadJob job, @Nullable Table table) {
    Settings settings = job.settings();
    boolean isPlainInsert =
        !settings.getBoolean(FieldRules.AUTO_EVOLVE)
            && job.rulebook().all().noneMatch(rules -> rules.writes().changesRows());
    // Each leg is a commit, and after an outage the load must be able to go on with one connection.
    boolean mayCommitInLegs =
        StoreProvider.of(settings).sharesClaims()
            && job.storeSettings().exactlyOnce()
            && settings.originalsWithPrefix("commit.").isEmpty();
    if (!isPlainInsert
        || !mayCommitInLegs
        || settings.getString(LoadPlan.CONCURRENCY).equals("never")
        || (table != null && dependsOnOrder(table))) {
      return ONE;
    }
    // A leg is held as records and again as packets, and the whole must stay well inside the bound.
    long legBytes = settings.getLong(LoadPlan.MEMORY) / (4L * wanted);
    Duration patience = job.storeSettings().timeout().dividedBy(4);
    return new WriterLimits(
        wanted,
        Math.max(1, Math.min(legBytes, LONGEST_LEG_BYTES)),
        patience.compareTo(MOST_PATIENCE) < 0 ? patience : MOST_PATIENCE);
  }

  /** A default may be a counter. */
  private static boolean dependsOnOrder(Table table) {
    return !(table instanceof KeyedTable keyed)
        || keyed.isEntangled(List.of())
        || table.columns().stream().anyMatch(column -> column.fill() == Column.Fill.DEFAULT);
  }
}
