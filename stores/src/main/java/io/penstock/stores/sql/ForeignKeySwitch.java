package io.penstock.stores.sql;

import io.penstock.spi.store.KeyedTable;

/** Suspends foreign keys on a connection for the tables that ask for it, and for no others. */
public final class ForeignKeySwitch {
  private final SqlConnection connection;
  private final String suspend;
  private final String restore;
  private boolean suspended;

  public ForeignKeySwitch(SqlConnection connection, String suspend, String restore) {
    this.connection = connection;
    this.suspend = suspend;
    this.restore = restore;
  }

  public boolean isSetFor(KeyedTable table) {
    return suspended == table.foreignKeys().areSuspended();
  }

  public void setFor(KeyedTable table) {
    set(table.foreignKeys().areSuspended());
  }

  public void restore() {
    set(false);
  }

  private void set(boolean wanted) {
    if (wanted != suspended) {
      connection.execute(wanted ? suspend : restore);
      suspended = wanted;
    }
  }
}
