package io.penstock.stores.sql;

import io.penstock.spi.store.screen.Probe;
import io.penstock.spi.type.TypeKind;
import java.sql.SQLException;

/** How PostgreSQL answers probes, however their {@code rows} are staged. */
public record PostgresStage(Screening.Stage rows) implements Screening.Stage {
  @Override
  public String load(Probe probe) throws SQLException {
    return rows.load(probe);
  }

  /** Only a role that may update a row may lock it. */
  @Override
  public String awaitingHolders(Probe probe) {
    return probe.updates() ? " FOR KEY SHARE OF t" : "";
  }

  /** Two tasks that each kept a lock on a row of the other would deadlock as they wrote. */
  @Override
  public String releasingLocks(String queries) {
    return "SAVEPOINT probe; " + queries + "; ROLLBACK TO probe; RELEASE probe";
  }

  /** A foreign key takes another spelling, as of a citext, for a new value. */
  @Override
  public String asReferenced(Probe probe, int column, String value) {
    boolean isText = probe.table().columns().get(column).type().kind() == TypeKind.TEXT;
    return isText ? value + "::text" : value;
  }
}
