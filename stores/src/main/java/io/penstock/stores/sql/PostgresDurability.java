package io.penstock.stores.sql;

import io.penstock.spi.failure.FatalException;
import io.penstock.spi.store.TableName;

/** Finds the tables whose rows would not survive, or commit, with their offsets. */
public final class PostgresDurability {
  /**
   * A query for whether a relation is, or passes rows to, an unlogged or foreign table: a
   * partition, a table of a view, or a child if a trigger or rule may route rows there.
   */
  private static final String IS_LOSSY =
      """
      WITH RECURSIVE reached(id) AS (
        SELECT %s
        UNION
        SELECT next.id FROM reached JOIN pg_catalog.pg_class here ON here.oid = reached.id, LATERAL (
          SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = here.oid
            AND (here.relkind = 'p' OR here.relhastriggers OR here.relhasrules)
          UNION ALL
          SELECT refobjid FROM pg_catalog.pg_rewrite rule JOIN pg_catalog.pg_depend
            ON classid = 'pg_catalog.pg_rewrite'::regclass AND objid = rule.oid
          WHERE here.relkind = 'v' AND ev_class = here.oid AND refclassid = 'pg_catalog.pg_class'::regclass
        ) next(id))
      SELECT bool_or(part.relpersistence <> 'p' OR part.relkind = 'f')
      FROM pg_catalog.pg_class part WHERE part.oid = ANY (ARRAY(TABLE reached))
      """;

  private PostgresDurability() {}

  /** The query, for an expression that gives the relation's oid. */
  public static String isLossy(String oid) {
    return IS_LOSSY.formatted(oid);
  }

  public static FatalException refusal(TableName name) {
    return new FatalException(
        "Table "
            + name
            + " or one that holds its rows is unlogged or foreign, so its rows cannot commit together with their offsets. Make it a logged table, or set delivery.guarantee=at_least_once.");
  }
}
