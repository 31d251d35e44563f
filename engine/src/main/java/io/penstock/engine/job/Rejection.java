package io.penstock.engine.job;

import io.penstock.spi.failure.BadRowException;
import io.penstock.spi.failure.Reason;
import io.penstock.spi.store.TableName;
import org.jspecify.annotations.Nullable;

/** A message that will not be loaded, and why. */
public record Rejection(Message message, @Nullable TableName table, BadRowException fault) {
  public Reason describe() {
    String into = table == null ? "" : " into table " + table;
    return fault.explanation().map(why -> message.place() + " cannot load" + into + ": " + why);
  }
}
