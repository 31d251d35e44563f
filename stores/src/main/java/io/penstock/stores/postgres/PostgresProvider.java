package io.penstock.stores.postgres;

import io.penstock.spi.config.SettingGroup;
import io.penstock.spi.config.Settings;
import io.penstock.spi.export.Unloader;
import io.penstock.spi.export.UnloaderProvider;
import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.log.ChangeLog;
import io.penstock.spi.log.ChangeLogProvider;
import io.penstock.spi.log.LogReader;
import io.penstock.spi.log.Slot;
import io.penstock.spi.store.Store;
import io.penstock.spi.store.StoreContext;
import io.penstock.spi.store.StoreProvider;
import io.penstock.stores.postgres.export.PostgresUnloader;
import io.penstock.stores.postgres.log.PostgresLog;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigDef;

/** PostgreSQL, loaded by binary COPY. */
public final class PostgresProvider implements StoreProvider, UnloaderProvider, ChangeLogProvider {
  static final String CLAIM_WAIT = "postgres.claim.wait.ms";

  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");

  @Override
  public List<String> urlPrefixes() {
    return List.of("jdbc:postgresql:");
  }

  @Override
  public void define(ConfigDef definition) {
    new SettingGroup(definition, "PostgreSQL")
        .add(
            CLAIM_WAIT,
            ConfigDef.Type.INT,
            5000,
            ConfigDef.Range.atLeast(1),
            "When a task takes over a partition, how long it waits for the previous task's transaction before it terminates that task's connection.");
  }

  @Override
  public void checkColumnName(String name) {
    String problem =
        SYSTEM_COLUMNS.contains(name)
            ? "PostgreSQL keeps this name for a system column"
            : PostgresCatalog.nameProblem(name);
    if (problem != null) {
      throw new BadRowException(name, Reason.plain(problem));
    }
  }

  @Override
  public Store open(StoreContext context) {
    return new PostgresStore(context);
  }

  @Override
  public Unloader openUnloader(Settings settings) {
    return new PostgresUnloader(settings);
  }

  @Override
  public ChangeLog openLog(LogReader reader) {
    return new PostgresLog(reader);
  }

  @Override
  public List<Slot> slots(Settings settings) {
    return PostgresLog.slots(settings);
  }

  @Override
  public List<String> dropSlot(Settings settings, String slot) {
    return PostgresLog.drop(settings, slot);
  }
}
