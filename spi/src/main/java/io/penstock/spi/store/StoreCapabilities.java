package io.penstock.spi.store;

import java.util.List;

/**
 * What the engine must know of a kind of store before it connects.
 *
 * @param commitsFiles whether each commit makes files, so that commits are rare by default and
 *     never hurried
 * @param tableSettings those of its settings that {@code tables.<alias>.*} may set
 * @param layoutSettings the prefixes of its settings that are about the user's tables, and so must
 *     not reach the history table
 */
public record StoreCapabilities(
    RowChanges rowChanges,
    boolean commitsFiles,
    List<String> tableSettings,
    List<String> layoutSettings) {

  /** A database that changes rows in place. */
  public static final StoreCapabilities DATABASE =
      new StoreCapabilities(RowChanges.BY_KEY, false, List.of(), List.of());

  /** How stored rows can change. */
  public enum RowChanges {
    /** Not at all: rows can only be added. */
    NONE,
    /** By newer versions of whole rows, in a {@link VersionedTable}, which rules out most modes. */
    BY_VERSION,
    /** In place, in a {@link KeyedTable}. */
    BY_KEY
  }

  public boolean onlyAppends() {
    return rowChanges == RowChanges.NONE;
  }

  public boolean onlyReplacesRows() {
    return rowChanges == RowChanges.BY_VERSION;
  }

  public boolean isLayoutSetting(String key) {
    return layoutSettings.stream().anyMatch(key::startsWith);
  }
}
