package io.penstock.stores.sql;

import io.penstock.core.store.Keying;
import io.penstock.core.store.TableName;
import java.util.HashMap;
import java.util.Map;

/** What a store has been told of the tables whose rows it is to change. */
public final class ExpectedChanges {
  private final Map<TableName, Keying> keyings = new HashMap<>();

  public void add(TableName table, Keying keying) {
    keyings.put(table, keying);
  }

  public boolean includes(TableName table) {
    return keyings.containsKey(table);
  }

  public boolean suspendsForeignKeysOf(TableName table) {
    Keying keying = keyings.get(table);
    return keying != null && keying.suspendsForeignKeys();
  }
}
