package io.penstock.operations.verify;

import io.penstock.spi.store.Change;
import io.penstock.spi.store.Change.Action;

/** Counts the equal rows of a table that has no key. */
final class CountingCheck implements RowCheck {
  private final VerifiedTable table;
  private final byte[] example;
  private long found;
  private long least;
  private long most;

  CountingCheck(VerifiedTable table, byte[] example) {
    this.table = table;
    this.example = example;
  }

  @Override
  public void found(byte[] row) {
    found++;
  }

  @Override
  public void changed(Change change, byte[] cells, Buckets.Entry entry, Certainty certainty) {
    int certain = certainty == Certainty.LOADED ? 1 : 0;
    if (change.action() == Action.DELETE_ONE) {
      least--;
      most -= certain;
    } else {
      least += certain;
      most++;
    }
  }

  @Override
  public void conclude() {
    long allowed = Math.max(0, most);
    if (found < least) {
      report(Findings.Kind.MISSING, least - found, least);
    } else if (found > allowed && table.lacksHistory) {
      report(Findings.Kind.UNEXPLAINED, found - allowed, allowed);
    } else if (found > allowed) {
      report(allowed == 0 ? Findings.Kind.EXTRA : Findings.Kind.REPEATED, found - allowed, allowed);
    }
  }

  private void report(Findings.Kind kind, long rows, long expected) {
    table.findings.add(
        kind,
        rows,
        () -> table.describe(example),
        found + " in the table, " + expected + " from records");
  }
}
