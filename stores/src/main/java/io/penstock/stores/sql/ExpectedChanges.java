package io.penstock.stores.sql;

import io.penstock.spi.store.KeyOptions;
import io.penstock.spi.store.TableName;
import java.util.HashMap;
import java.util.Map;

/** What a store has been told of the tables whose rows it is to change. */
public final class ExpectedChanges {
  private final Map<TableName, KeyOptions> keyings = new HashMap<>();

  public void add(TableName table, KeyOptions keying) {
    keyings.put(table, keying);
  }

  public boolean includes(TableName table) {
    return keyings.containsKey(table);
  }

  public boolean suspendsForeignKeysOf(TableName table) {
    KeyOptions keying = keyings.get(table);
    return keying != null && keying.suspendsForeignKeys();
  }
}
