package io.penstock.spi.log;

import io.penstock.spi.config.Settings;
import java.util.List;

/** The log side of a store. Its {@link io.penstock.spi.store.StoreProvider} implements this too. */
public interface ChangeLogProvider {
  /** Connects, and fails as {@link io.penstock.spi.store.StoreProvider#open} does. */
  ChangeLog openLog(LogReader reader);

  /** All slots of the database, whoever reads them. */
  List<Slot> slots(Settings settings);

  /**
   * Removes a slot that nobody is reading, and what an export made for it.
   *
   * @return what was removed, in words
   */
  List<String> dropSlot(Settings settings, String slot);
}
